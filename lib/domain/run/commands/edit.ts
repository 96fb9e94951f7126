import { GateError } from '@/lib/core/errors';
import type { Decide } from '@/lib/core/wire';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { targetRead } from '@/lib/domain/policy/target';
import { approve, castVote, heldStep } from '@/lib/domain/run/ballot';
import { changesBetween } from '@/lib/domain/run/changes';
import type { Draft } from '@/lib/domain/run/draft';
import { type Judgement, targetVersion } from '@/lib/domain/run/judge';
import { judgeReplacement, openReplacement } from '@/lib/domain/run/replacement';
import type { HeldStep } from '@/lib/domain/run/state';

/** An edit is a new step that passes every gate again. The editor's is its first vote, and earlier votes are void. */
export function edit(
  draft: Draft,
  person: Person,
  step: HeldStep,
  { params, reason, target_version }: Decide & { kind: 'edit' },
): string {
  const changes = changesBetween(draft.params(step), params);
  if (changes.length === 0)
    throw new GateError('invalid_request', 'The edit changes nothing. Approve the request instead.');
  const judgement = judgeReplacement(draft, person, step, params);
  // The editor's vote approves the target as it is read now, so that must be the state that they saw.
  const asSeen =
    target_version === undefined
      ? isAsShown(draft, step, judgement)
      : target_version === targetVersion(draft, judgement);
  if (!asSeen)
    throw new GateError('target_moved', 'The target has changed since it was shown. Nothing was saved.');

  const replaced_by = draft.facts.newId('edit');
  const { approval_id } = step.approval;
  castVote(draft, person, step, 'edit', reason);
  draft.emit(actorOf(person), 'call_edited', step.step_id, {
    approval_id,
    replaced_by,
    changes_digest: draft.store(changes),
  });
  openReplacement(draft, person, step, replaced_by, judgement);
  const replacement = heldStep(draft, replaced_by);
  // Nobody can have signed an action hash that did not exist yet, so the editor approves it afterwards.
  if (!replacement.approval.passkey) approve(draft, person, replacement, reason);
  return replaced_by;
}

function isAsShown(draft: Draft, step: HeldStep, edited: Judgement): boolean {
  const { tool } = edited;
  const call = { ...edited.call, params: draft.params(step) };
  const read = tool && step.target_version !== undefined && targetRead(draft.policy, tool, call);
  if (!read || 'code' in read) return true;
  const target = draft.facts.target(tool, call, read, { ownerId: step.key_owner });
  return targetVersion(draft, { ...edited, target }) === step.target_version;
}
