import { GateError } from '@/lib/core/errors';
import type { GrantRequest } from '@/lib/core/wire';
import type { VoteSignature } from '@/lib/domain/passkeys/signed-vote';
import { actorOf, type Deciders, ineligibility, type Person } from '@/lib/domain/permissions';
import { type Draft, GATE, personRef } from './draft';
import type { Right } from './events';
import { planGrant } from './grants';
import { recordFacts } from './judge';
import { judgeAgain, recheckAndDispatch } from './recheck';
import { type Barred, isBorrowed, rightTo } from './right';
import { checkSignature } from './signatures';
import { type ApprovalState, awaitsDispatch, hasApproval, type HeldStep, type Vote } from './state';

const BARRED: Record<Barred, string> = {
  not_an_approver: 'Deciding needs the approver role.',
  not_in_group: 'This request is for approvers of a group that you are not in.',
  owns_the_key: 'You own this agent’s key, so someone else must decide.',
  already_voted: 'You have already voted on this request. It needs another person.',
  stand_in_voted: 'Your stand-in has already voted for you. This request needs another person.',
  lender_voted: 'The person you stand in for has already been counted. This request needs another person.',
  came_later:
    'This request was already open when an admin gave you this access, so someone else must decide.',
};

const refusal = (why: Barred) =>
  new GateError(why.endsWith('_voted') ? 'already_voted' : 'not_eligible', BARRED[why], { why });

/** With `now`, a stand-in passes too. */
export function checkEligible(person: Person, request: Deciders, now?: number): void {
  const why = ineligibility(person, request, now);
  if (why) throw refusal(why);
}

export function heldStep(draft: Draft, stepId: string): HeldStep {
  const step = draft.step(stepId);
  if (!hasApproval(step)) throw new GateError('approval_not_found', 'This step asked for no approval.');
  return step;
}

/** The step, if its request is open to this person's vote. */
export function checkVoter(draft: Draft, person: Person, stepId: string): HeldStep {
  const step = heldStep(draft, stepId);
  const { approval } = step;
  checkEligible(person, approval, draft.facts.now);
  if (approval.status !== 'pending') throw closed(approval);
  rightOf(draft, person, step);
  return step;
}

export function rightOf(draft: Draft, person: Person, { approval, origin }: HeldStep): Right {
  // An edit is a new request, and must not let in those who came after the one that it replaces.
  const opened_at = origin && draft.call(origin.step_id).created_at;
  const right = rightTo(person, approval, draft.facts.now, opened_at);
  if (typeof right === 'string') throw refusal(right);
  return right;
}

export function closed({ status, votes, closed_at }: ApprovalState): GateError {
  const decided = status === 'approved' || status === 'rejected' || status === 'edited';
  const closed_by = decided ? votes.at(-1)?.email : undefined;
  const how = closed_by
    ? `was ${status} by ${closed_by}`
    : status === 'expired'
      ? 'expired'
      : 'was cancelled';
  return new GateError('approval_closed', `This request ${how} at ${closed_at}.`, {
    approval_status: status,
    closed_by,
    closed_at,
  });
}

export function castVote(
  draft: Draft,
  person: Person,
  step: HeldStep,
  kind: Vote['kind'],
  reason?: string,
  passkey?: VoteSignature,
): void {
  const right = rightOf(draft, person, step);
  if (kind === 'approve') checkSignature(draft, person, step, passkey);
  draft.emit(actorOf(person), 'approval_vote', step.step_id, {
    approval_id: step.approval.approval_id,
    kind,
    action_hash: step.action_hash,
    passkey,
    person: personRef(person),
    right: isBorrowed(right) ? right : undefined,
    reason_digest: draft.storeReason(reason),
  });
}

export function approve(
  draft: Draft,
  person: Person,
  step: HeldStep,
  reason?: string,
  grant?: GrantRequest,
  signed?: VoteSignature,
): void {
  const judged = grant && judgeAgain(draft, step);
  const given = judged && {
    ...planGrant(draft, person, step, judged, grant, rightOf(draft, person, step)),
    facts: recordFacts(draft, step.key_id, judged),
  };
  castVote(draft, person, step, 'approve', reason, signed);
  if (given) draft.emit(actorOf(person), 'grant_given', step.step_id, given);
  const { approval_id, approvers_required, votes, valid_ms } = step.approval;
  if (votes.length + 1 < approvers_required) return;
  draft.emit(GATE, 'approval_granted', step.step_id, { approval_id, valid_until: draft.after(valid_ms) });

  // A recheck that reads the target is a commit of its own, so that a slow target never holds up a decision.
  const granted = draft.call(step.step_id);
  const reads = granted.target_version || granted.observation || draft.run.rollback_of;
  if (awaitsDispatch(granted) && !reads) recheckAndDispatch(draft, granted);
}
