import { z } from 'zod';
import { id } from '@/lib/core/wire';

export const STRETCH_ITEMS = 100;

const seq = z.coerce.number().pipe(z.int32().min(1));

/** Where a stretch lies: the first of these that is given decides, and with none it is the run's start. */
export const Place = z.object({
  follow: z.literal('1').optional(),
  from: seq.optional(),
  before: seq.optional(),
  step: id.optional(),
});
