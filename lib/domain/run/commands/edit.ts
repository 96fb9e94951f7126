import { GateError } from '@/lib/core/errors';
import type { Decide } from '@/lib/core/wire';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { approve, castVote, heldStep } from '@/lib/domain/run/ballot';
import { changesBetween } from '@/lib/domain/run/changes';
import type { Draft } from '@/lib/domain/run/draft';
import { judgeReplacement, openReplacement } from '@/lib/domain/run/replacement';
import type { HeldStep } from '@/lib/domain/run/state';

/** An edit is a new step that passes every gate again. The editor's is its first vote, and earlier votes are void. */
export function edit(
  draft: Draft,
  person: Person,
  step: HeldStep,
  { params, reason }: Decide & { kind: 'edit' },
): string {
  const changes = changesBetween(draft.params(step), params);
  if (changes.length === 0)
    throw new GateError('invalid_request', 'The edit changes nothing. Approve the request instead.');
  const judgement = judgeReplacement(draft, person, step, params);

  const replaced_by = draft.facts.newId('edit');
  const { approval_id } = step.approval;
  castVote(draft, person, step, 'edit', reason);
  draft.emit(actorOf(person), 'call_edited', step.step_id, {
    approval_id,
    replaced_by,
    changes_digest: draft.store(changes),
  });
  openReplacement(draft, person, step, replaced_by, judgement);
  approve(draft, person, heldStep(draft, replaced_by), reason);
  return replaced_by;
}
