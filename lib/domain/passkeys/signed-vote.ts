import type { Assertion } from '@/lib/core/wire-passkeys';
import { assertionProblem, challengeOf } from './assertion';
import type { Enrolment } from './enrolment';

/** It stands in the vote's event, so a run's chain holds all that it takes to check it. */
export interface VoteSignature extends Omit<Assertion, 'credential_id'> {
  enrolment: Enrolment;
}

/** What a yes is a yes to. */
export interface Subject {
  tenant_id: string;
  run_id: string;
  step_id: string | null;
  call: { action_hash: string; tool: string; params_digest: string; target_version?: string };
  request: { approval_id: string; approvers_required: number };
}

/**
 * The action hash covers the tool, the parameters and the target already. They are named again because working it
 * out needs the agent's note, which may have been erased.
 */
export function voteChallenge(
  { tenant_id, run_id, step_id, call, request }: Subject,
  user_id: string,
): string {
  const { action_hash, tool, params_digest, target_version } = call;
  const { approval_id, approvers_required } = request;
  const statement = {
    format: 'trisluice.vote',
    version: 1,
    kind: 'approve',
    ...{ tenant_id, run_id, step_id, approval_id, approvers_required, user_id },
    ...{ action_hash, tool, params_digest, target_version },
  };
  return challengeOf(statement);
}

/** Whether the enrolment is the gate's own is for the caller to check. */
export function voteSignatureProblem(
  subject: Subject,
  voter: { user_id: string; email: string },
  { enrolment, ...assertion }: VoteSignature,
): string | undefined {
  const { tenant_id, user_id, email } = enrolment;
  if (tenant_id !== subject.tenant_id || user_id !== voter.user_id || email !== voter.email)
    return 'the passkey is someone else’s';
  return assertionProblem(enrolment, voteChallenge(subject, user_id), assertion);
}
