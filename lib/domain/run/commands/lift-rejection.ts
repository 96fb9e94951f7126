import { GateError } from '@/lib/core/errors';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { checkEligible, heldStep } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';

/** Lets the agent ask for a rejected action again. Given a repeat, it lifts the rejection that was repeated. */
export function liftRejection(
  draft: Draft,
  command: { person: Person; step_id: string; reason?: string },
): string {
  const { person, step_id, reason } = command;
  const named = draft.latest(step_id);
  if (named.status !== 'rejected') throw new GateError('wrong_state', 'This call was not rejected.');
  const step = heldStep(draft, named.repeats ?? named.step_id);
  checkEligible(person, step.approval);
  if (step.lifted) return step.step_id;
  const payload = { person: personRef(person), reason_digest: draft.storeReason(reason) };
  draft.emit(actorOf(person), 'rejection_lifted', step.step_id, payload);
  return step.step_id;
}
