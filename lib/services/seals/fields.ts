import { z } from 'zod';

export const SealNumber = z.coerce.number().pipe(z.int32().positive());
