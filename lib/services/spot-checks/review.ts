import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { text } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import { lowerIfEarned } from '@/lib/runtime/autonomy';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';

export const ReviewSpotCheck = z
  .strictObject({ verdict: z.enum(['fine', 'not_fine']), reason: text.optional() })
  .refine(({ verdict, reason }) => verdict === 'fine' || reason?.trim(), {
    path: ['reason'],
    message: 'must say what was wrong',
  });

/** A verdict undoes nothing. Enough bad ones lower the agent's autonomy with the tool. */
export async function reviewSpotCheck(gate: Gate, who: Staff, runId: string, step: string, input: unknown) {
  const person = authorisePerson(who, 'decide');
  const review = parseInput(ReviewSpotCheck, input);
  const step_id = stepId(step);
  const { draft } = await transact(gate, runRef(who, runId), {
    kind: 'review_spot_check',
    person,
    step_id,
    ...review,
  });
  if (review.verdict === 'not_fine')
    await lowerIfEarned(gate, who.tenantId, { ...draft.run, tool: draft.call(step_id).tool });
  return { run_id: draft.runId, step_id, verdict: review.verdict };
}
