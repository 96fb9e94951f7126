import type { Replacement } from './explanation';
import { actOf, eventsOf, type StepRecord } from './record';

/** The edit or the asking again that ended this step, if one did. */
export function replacementsOf(record: StepRecord): Replacement[] {
  const { step, blobs } = record;
  if (!step.replaced_by) return [];
  const steps = { from_step: step.step_id, to_step: step.replaced_by };
  const [again] = eventsOf(record, 'call_asked_again');
  if (again) return [{ kind: 'ask_again', ...actOf(again, blobs), ...steps }];
  return eventsOf(record, 'approval_vote')
    .filter(({ payload }) => payload.kind === 'edit')
    .map((vote) => ({
      kind: 'edit',
      ...actOf(vote, blobs),
      ...steps,
      changes: blobs.get(step.changes_digest),
    }));
}
