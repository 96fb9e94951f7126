import { GateError } from '@/lib/core/errors';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { usableTool } from '@/lib/domain/policy/compile';
import { checkEligible } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { whoMayDecide } from '@/lib/domain/run/open-call';

interface ReviewSpotCheck {
  person: Person;
  step_id: string;
  verdict: 'fine' | 'not_fine';
  reason?: string;
}

/** Whoever could have approved the call may judge it afterwards. */
export function reviewSpotCheck(draft: Draft, { person, step_id, verdict, reason }: ReviewSpotCheck): string {
  const step = draft.call(step_id);
  const tool = usableTool(draft.policy, draft.run.context, step.tool);
  checkEligible(person, tool ? whoMayDecide(draft, tool, step.key_id) : { groups: [] });
  if (!step.spot_check || !step.dispatch)
    throw new GateError('wrong_state', 'This call is not up for a spot check.');
  if (step.spot_check !== 'open') {
    throw new GateError('wrong_state', 'This call has already been checked.', { verdict: step.spot_check });
  }
  const payload = { verdict, person: personRef(person), reason_digest: draft.storeReason(reason) };
  draft.emit(actorOf(person), 'spot_check_reviewed', step_id, payload);
  return step_id;
}
