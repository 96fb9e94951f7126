import { GateError } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import type { GrantRequest } from '@/lib/core/wire';
import type { Likeness, Scope } from '@/lib/domain/grants/scope';
import type { Person } from '@/lib/domain/permissions';
import { previewIn } from '@/lib/domain/policy/target';
import type { Ground } from '@/lib/domain/policy/types';
import { type Draft, personRef } from './draft';
import type { GrantUse, Right } from './events';
import type { Judgement } from './judge';
import { isBorrowed } from './right';
import type { HeldStep } from './state';

/** Why a request cannot be approved "and the like". The values are what the approver is told. */
export const GRANT_BARS = {
  forbidden: 'This context allows no grants.',
  critical: 'A critical call is decided one at a time.',
  two_people: 'A call that needs two people is decided one at a time.',
  passkey: 'A call whose approval must be signed with a passkey is decided one at a time.',
  unproved: 'The gate cannot tell what part of this call does.',
  always_asks: 'A limit, the agent’s own set-up or its lowered autonomy asks for a person each time.',
  borrowed: 'You decide this one as a stand-in or by escalation, which covers no further calls.',
  rollback: 'A rollback has no like.',
  no_likeness: 'The gate cannot say what the like of this call would be.',
  out_of_date: 'This request is out of date.',
};
export type GrantBar = keyof typeof GRANT_BARS;

const ALWAYS_ASKS: Ground['source'][] = ['limit', 'agent', 'autonomy'];

/** An approval's id names its grant too, so one is found by the other. */
const grantIdOf = (approvalId: string) => approvalId.replace(/^apr_/, 'grant_');
export const approvalIdOf = (grantId: string) => grantId.replace(/^grant_/, 'apr_');

export const grantBucket = (grantId: string) => `grant ${grantId}`;

function barTo(draft: Draft, { tool, verdict }: Judgement): GrantBar | undefined {
  if (!tool || verdict.decision !== 'require_approval') return 'out_of_date';
  if (draft.run.rollback_of) return 'rollback';
  if (draft.policy.contexts.get(draft.run.context)?.spec.grants === false) return 'forbidden';
  if (tool.spec.risk_level === 'critical') return 'critical';
  if (tool.spec.approval_policy.passkey) return 'passkey';
  if (verdict.approvers > 1) return 'two_people';
  if (verdict.grounds.some(({ source }) => source === 'unproved' || source === 'unregistered'))
    return 'unproved';
  return verdict.grounds.some(({ source }) => ALWAYS_ASKS.includes(source)) ? 'always_asks' : undefined;
}

function likenessOf({ call: { params, cwd }, tool, parsed, shown, target, verdict }: Judgement): Likeness {
  const grounds = verdict.grounds.filter(({ source }) => source !== 'flags');
  return { params, cwd, parsed, shown, grounds, preview: tool && previewIn(tool.spec, target) };
}

/** The same judgement, allowed, if a grant covers the call. `used` is the one that it was allowed by before. */
export function underGrant(draft: Draft, judged: Judgement, keyId: string, used?: GrantUse): Judgement {
  const { tool, verdict, findings } = judged;
  if (!tool || findings?.flags.length || barTo(draft, judged)) return judged;
  const grant = draft.facts.grant(tool, likenessOf(judged), keyId, used);
  if (!grant) return judged;
  const grounds: Ground[] = [
    { source: 'grant', then: 'allow', text: `${grant.by} allowed calls like this one (${grant.grant_id}).` },
  ];
  return { ...judged, grant, verdict: { decision: 'allow', waived: true, grounds, limits: verdict.limits } };
}

/** The share of a grant's calls that are looked at afterwards, after its first, which always is. */
const SPOT_CHECK_RATE = 0.1;

/** Counts the call against its grant, and gives the chance that it is spot-checked. */
export function useGrant(draft: Draft, step_id: string, { grant }: Judgement): number {
  if (!grant) return 0;
  draft.charges.push({ step_id, bucket: grantBucket(grant.grant_id), amount: 0 });
  return grant.use === 1 ? 1 : SPOT_CHECK_RATE;
}

/** What a grant on this request would cover, or why there can be none. `judged` is the request as it stands today. */
export function offerOn(draft: Draft, step: HeldStep, judged: Judgement, right: Right): Scope | GrantBar {
  if (isBorrowed(right)) return 'borrowed';
  if (step.approval.approvers_required > 1) return step.risk_level === 'critical' ? 'critical' : 'two_people';
  const bar = step.approval.passkey ? 'passkey' : barTo(draft, judged);
  if (bar || !judged.tool) return bar ?? 'out_of_date';
  return draft.facts.scopeOf(judged.tool, likenessOf(judged), step) ?? 'no_likeness';
}

/** It throws before anything is emitted, so a grant that is refused decides nothing. */
export function planGrant(
  draft: Draft,
  person: Person,
  step: HeldStep,
  judged: Judgement,
  asked: GrantRequest,
  right: Right,
) {
  const refused = (why: string, message: string) =>
    new GateError('grant_refused', `${message} Nothing was decided.`, { why });
  const { minutes = LIMITS.grantMinutes, run, scope_hash } = asked;
  if (minutes > LIMITS.grantMinutes)
    throw refused('too_long', `A grant lasts at most ${LIMITS.grantMinutes} minutes.`);
  const scope = offerOn(draft, step, judged, right);
  if (typeof scope === 'string') throw refused(scope, GRANT_BARS[scope]);
  if (scope_hash !== undefined && scope_hash !== digestOf(scope))
    throw refused('changed', 'What the grant would cover has changed. Read it again.');
  return {
    grant_id: grantIdOf(step.approval.approval_id),
    person: personRef(person),
    until: draft.after(Math.round(minutes * 60_000)),
    this_run: run,
    scope_digest: draft.store(scope),
  };
}
