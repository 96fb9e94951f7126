import { GateError } from '@/lib/core/errors';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { checkEligible, heldStep } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { judgeReplacement, openReplacement } from '@/lib/domain/run/replacement';

/** Opens a new request, with no votes, for a call that went stale. */
export function askAgain(draft: Draft, { person, step_id }: { person: Person; step_id: string }): string {
  const step = heldStep(draft, step_id);
  checkEligible(person, step.approval);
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
