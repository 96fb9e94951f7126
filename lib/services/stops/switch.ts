import { z } from 'zod';
import { id } from '@/lib/core/wire';
import { toolName } from '@/lib/domain/config/fields';

/** Which switch is meant. */
export const Switch = z.discriminatedUnion('scope', [
  z.object({
    scope: z.literal('tenant'),
    name: z.literal('', 'the tenant’s switch takes no name').default(''),
  }),
  z.object({ scope: z.literal('agent'), name: id }),
  z.object({ scope: z.literal('tool'), name: toolName }),
]);
