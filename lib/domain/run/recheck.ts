import type { CallCode } from '@/lib/core/vocabulary';
import { ineligibility, lendersOf } from '@/lib/domain/permissions';
import { type CompiledTool, usableTool } from '@/lib/domain/policy/compile';
import type { Refusal } from '@/lib/domain/policy/types';
import { type Draft, GATE, personRef } from './draft';
import { underGrant } from './grants';
import { heldForPerson, judge, type Judgement, recordFacts, refuse, targetVersion } from './judge';
import { lease } from './lease';
import { waitForLock } from './locks';
import { approversNeeded, whoMayDecide } from './open-call';
import { callToJudge, noteOf } from './sent-call';
import { lostSignature } from './signatures';
import { holdBack } from './stops';
import type { CallStep } from './state';

/** These mean that the world has moved since the call was shown. Any other refusal is policy's, and blocks. */
const STALE: CallCode[] = [
  'tool_changed',
  'tool_drifted',
  'more_approvers_needed',
  'approver_ineligible',
  'signature_needed',
  'target_changed',
  'target_unreadable',
  'precondition_failed',
];

/** What today's policy, people and target say of a call. It has no `refusal` while it must wait for a lock. */
export function recheck(draft: Draft, step: CallStep) {
  const judgement = judgeAgain(draft, step);
  const { verdict, tool } = judgement;
  const approvers = step.approval?.votes.flatMap(
    ({ user_id }) => draft.facts.authority.people.get(user_id) ?? [],
  );
  const facts = { ...recordFacts(draft, step.key_id, judgement), approvers: approvers?.map(personRef) };
  if (judgement.lock?.holder) return { judgement, facts };
  const refusal: Refusal | undefined =
    verdict.decision === 'deny'
      ? verdict
      : tool && (lostAuthority(draft, step, tool, judgement) ?? targetMoved(draft, step, judgement));
  return { judgement, facts, refusal };
}

/** Checks a permitted call again, then dispatches it or stops it. */
export function recheckAndDispatch(
  draft: Draft,
  step: CallStep,
  claim?: { actor: string; id: string },
): void {
  if (holdBack(draft, step)) return;
  const { judgement, facts, refusal } = recheck(draft, step);
  const { tool } = judgement;
  if (judgement.lock?.holder) return waitForLock(draft, step, judgement.lock, facts);
  if (refusal) {
    const { code, reason } = refusal;
    const type = STALE.includes(code) ? 'call_stale' : 'call_blocked';
    draft.emit(GATE, type, step.step_id, { code, reason_digest: draft.storeReason(reason), facts });
    return;
  }
  if (!tool) throw new Error(`policy let "${step.tool}" pass, which the context cannot use`);
  draft.charges.push(...judgement.charges.map((charge) => ({ ...charge, step_id: step.step_id })));
  const dispatch = lease(draft, step, tool, judgement, claim?.id);
  draft.emit(claim?.actor ?? GATE, 'call_dispatched', step.step_id, { ...dispatch, facts });
}

export function judgeAgain(draft: Draft, step: CallStep): Judgement {
  const call = callToJudge(draft, step);
  if (!draft.key(step.key_id)) return refuse(draft, call, KEY_REVOKED);
  const tool = usableTool(draft.policy, call.context, call.tool);
  if (tool && tool.digest !== step.registration_digest) {
    const reason =
      'The tool’s registration changed after this call was proposed, so nothing was sent. Ask again.';
    return refuse(draft, call, { code: 'tool_changed', reason });
  }
  const judged = judge(draft, call, step.key_id, { aheadOf: step.step_id, again: step });
  const asked = noteOf(draft, step)?.require_approval ? heldForPerson(judged) : judged;
  return step.grant ? underGrant(draft, asked, step.key_id, step.grant) : asked;
}

export const KEY_REVOKED: Refusal = {
  code: 'key_revoked',
  reason: 'The key that proposed this call has been revoked, so nothing was sent.',
};

/** Whether the votes that the call has are no longer enough. */
export function lostAuthority(
  draft: Draft,
  step: CallStep,
  tool: CompiledTool,
  judgement: Pick<Judgement, 'verdict'>,
): Refusal | undefined {
  const { approval } = step;
  const needed = approversNeeded(judgement);
  // Under a grant, nobody has voted.
  if (needed > (step.grant ? 0 : (approval?.approvers_required ?? 0))) {
    const reason = `This call now needs ${needed} approval${needed === 1 ? '' : 's'}, so nothing was sent. Ask again.`;
    return { code: 'more_approvers_needed', reason };
  }
  const today = whoMayDecide(draft, tool, step.key_id, step);
  const { now } = draft.facts;
  const lost = approval?.votes.find(({ user_id, right }) => {
    const person = draft.facts.authority.people.get(user_id);
    const lenderId = right?.stand_in_for?.user_id;
    if (!person || !lenderId) return !person || ineligibility(person, today);
    const isStillLent = lendersOf(person, today, now).some((lent) => lent.user_id === lenderId);
    return !isStillLent || ineligibility(person, today, now);
  });
  if (lost) {
    const reason = `${lost.email} approved this call but may no longer do so, so nothing was sent. Ask again.`;
    return { code: 'approver_ineligible', reason };
  }
  return lostSignature(draft, step, tool);
}

function targetMoved(draft: Draft, step: CallStep, judgement: Judgement): Refusal | undefined {
  if (targetVersion(draft, judgement) === step.target_version) return undefined;
  const reason =
    'The target changed after this call was proposed, so nothing was sent. Read it again, then ask again.';
  return { code: 'target_changed', reason };
}
