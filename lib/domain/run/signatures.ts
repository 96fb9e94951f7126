import { GateError } from '@/lib/core/errors';
import { fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import { type Subject, type VoteSignature, voteSignatureProblem } from '@/lib/domain/passkeys/signed-vote';
import type { Person } from '@/lib/domain/permissions';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { Refusal } from '@/lib/domain/policy/types';
import type { Draft } from './draft';
import type { CallStep, HeldStep } from './state';

export function subjectOf(tenant_id: string, run_id: string, step: HeldStep): Subject {
  return { tenant_id, run_id, step_id: step.step_id, call: step, request: step.approval };
}

export function signatureRefused(problem: string): GateError {
  return new GateError(
    'passkey_refused',
    `The signature was refused, because ${problem}. Nothing was decided.`,
  );
}

export const NOT_CONFIRMED = 'that passkey is not a confirmed one of yours';

/** Every yes comes through here, by whatever door. */
export function checkSignature(draft: Draft, person: Person, step: HeldStep, signed?: VoteSignature): void {
  if (!signed) {
    if (!step.approval.passkey) return;
    const message = `Approving ${step.tool} needs your passkey’s signature. Open the request in the console, and approve it there.`;
    throw new GateError('passkey_required', message);
  }
  const voter = { user_id: person.userId, email: person.email };
  const problem = person.passkeys?.includes(fingerprintOf(signed.enrolment))
    ? voteSignatureProblem(subjectOf(person.tenantId, draft.runId, step), voter, signed)
    : NOT_CONFIRMED;
  if (problem) throw signatureRefused(problem);
}

/** At the recheck: whether the call lacks a signature that it needs today. */
export function lostSignature(draft: Draft, { approval }: CallStep, tool: CompiledTool): Refusal | undefined {
  if (approval && !approval.passkey && tool.spec.approval_policy.passkey) {
    const reason =
      'Approvals of this tool must now be signed with a passkey, so nothing was sent. Ask again.';
    return { code: 'signature_needed', reason };
  }
  const { people } = draft.facts.authority;
  const lost = approval?.votes.find(
    ({ user_id, signed_with }) => signed_with && !people.get(user_id)?.passkeys?.includes(signed_with),
  );
  if (!lost) return undefined;
  const reason = `The passkey that ${lost.email} signed with has been removed, so nothing was sent. Ask again.`;
  return { code: 'signature_needed', reason };
}
