import { GateError } from '@/lib/core/errors';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { checkEligible, heldStep } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { judgeReplacement, openReplacement } from '@/lib/domain/run/replacement';

/** Opens a new request, with no votes, for a call that went stale. */
export function askAgain(draft: Draft, { person, step_id }: { person: Person; step_id: string }): string {
  const step = heldStep(draft, step_id);
  checkEligible(person, step.approval, draft.facts.now);
  if (step.status !== 'stale') throw new GateError('wrong_state', 'Only a stale call can be asked again.');
  if (step.replaced_by) return step.replaced_by;
  if (draft.run.status !== 'running') throw new GateError('run_ended', 'The run has ended.');
  const params = draft.params(step);
  if ((draft.facts.latestTwin(step.tool, params) ?? step_id) !== step_id) {
    throw new GateError('wrong_state', 'The agent has already asked for this call again.');
  }

  const judgement = judgeReplacement(draft, person, step, params);
  const replacement = draft.facts.newId('again');
  draft.emit(actorOf(person), 'call_asked_again', step_id, {
    replaced_by: replacement,
    person: personRef(person),
  });
  openReplacement(draft, person, step, replacement, judgement);
  return replacement;
}

/** Lets the agent ask for a rejected action again. Given a repeat, it lifts the rejection that was repeated. */
export function liftRejection(
  draft: Draft,
  command: { person: Person; step_id: string; reason?: string },
): string {
  const { person, step_id, reason } = command;
  const named = draft.latest(step_id);
  if (named.status !== 'rejected') throw new GateError('wrong_state', 'This call was not rejected.');
  const step = heldStep(draft, named.repeats ?? named.step_id);
  checkEligible(person, step.approval, draft.facts.now);
  if (step.lifted) return step.step_id;
  const payload = { person: personRef(person), reason_digest: draft.storeReason(reason) };
  draft.emit(actorOf(person), 'rejection_lifted', step.step_id, payload);
  return step.step_id;
}
