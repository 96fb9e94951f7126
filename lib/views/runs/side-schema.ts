import { z } from 'zod';
import { CALL_STATUSES, RUN_STATUSES } from '@/lib/core/vocabulary';
import { id, json } from '@/lib/core/wire';
import { ACT_KINDS, FIELDS } from './comparison';

const amount = z.number().min(0);
const STATUSES: unknown[] = [...CALL_STATUSES, ...RUN_STATUSES, 'answered', undefined];

/** One side of a comparison that was made elsewhere, as it is sent to the gate. */
export const Side = z.strictObject({
  acts: z.array(
    z.strictObject({
      kind: z.enum(ACT_KINDS),
      name: z.string(),
      step_id: id.optional(),
      content: z
        .partialRecord(z.enum(FIELDS), json)
        .refine(({ status }) => STATUSES.includes(status), 'has an unknown status'),
      partial: z.literal(true).optional(),
    }),
  ),
  totals: z.object({
    ...{ run_id: id, agent: id, status: z.enum(RUN_STATUSES), unrecorded: z.literal(true) },
    ...{ reads: amount, writes: amount, turns: amount, tokens: amount, duration_ms: amount },
    ...{ cost: amount.optional(), unpriced_turns: amount.optional() },
  }),
});
