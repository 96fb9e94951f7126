import { z } from 'zod';
import { name } from '@/lib/domain/config/fields';
import { email } from '@/lib/services/people/fields';

/** With no owner, the one that all other keys share. */
export const Which = z.strictObject({ name, owner: email.optional() });
