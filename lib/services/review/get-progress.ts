import type { Staff } from '@/lib/domain/permissions';
import type { TargetState } from '@/lib/domain/policy/types';
import { rightTo } from '@/lib/domain/run/right';
import { isOperation, type ApprovalState } from '@/lib/domain/run/state';
import { lowering } from '@/lib/queries/review/autonomy';
import { signingFor } from '@/lib/services/people/passkeys/signing';
import { service } from '@/lib/services/service';
import { targetChange } from '@/lib/views/review/target-change';
import type { Progress } from '@/lib/views/review/types';
import { shownRight } from '@/lib/views/review/votes';
import { loadApproval } from './load-approval';
import { findPrecedents } from './precedents';
import { readDiscussion } from './read-discussion';
import { readBlobsOf, readRunSteps } from './requests';

/** Where a request stands now, for this reader. It is polled, so it reads no parameters. */
export const getProgress = service(
  'read_approvals',
  async (gate, who, approvalId: string): Promise<Progress> => {
    const { run, step } = await loadApproval(gate, who, approvalId);
    const { approval } = step;
    const rechecked = step.status === 'stale' && step.recheck_target_digest !== step.target_digest;
    const readings = rechecked ? [step.target_digest, step.recheck_target_digest] : [];
    const digests = [step.reason_digest, ...readings, ...approval.votes.map((vote) => vote.reason_digest)];
    const [blobs, [replacement], [origin], [precedents = []], autonomy] = await Promise.all([
      readBlobsOf(gate, who, [{ run_id: run.run_id, step }], () => digests),
      readRunSteps(gate, who.tenantId, run.run_id, [step.replaced_by]),
      readRunSteps(gate, who.tenantId, run.run_id, [step.origin?.step_id]),
      approval.status === 'pending' ? findPrecedents(gate, who, [{ run_id: run.run_id, step }]) : [],
      approval.status === 'pending'
        ? lowering(gate.db, who.tenantId, { context: run.context, agent: run.agent, tool: step.tool })
        : undefined,
    ]);
    return {
      status: approval.status,
      call_status: step.status,
      code: step.code,
      reason: blobs.get<string>(step.reason_digest),
      votes: approval.votes.map(({ kind, email, at, right, reason_digest }) => {
        return { kind, by: email, at, reason: blobs.get<string>(reason_digest), ...shownRight(right) };
      }),
      closed_at: approval.closed_at,
      grant: step.grant,
      gave_until: step.gave && !step.gave.revoked ? step.gave.until : undefined,
      operation_id: isOperation(step) ? step.dispatch.operation_id : undefined,
      moved: targetChange(...readings.map((digest) => blobs.get<TargetState>(digest))),
      replacement_id: replacement?.kind === 'call' ? replacement.approval?.approval_id : undefined,
      run_ended: run.status !== 'running' || undefined,
      barred: whyBarred(who, approval, gate.clock.now(), origin?.created_at),
      discussion: await readDiscussion(gate, who, { run, step }),
      signing: approval.passkey && approval.status === 'pending' ? await signingFor(gate, who) : undefined,
      signed_by: approval.votes.filter((vote) => vote.signed_with).map(({ email }) => email),
      precedents,
      autonomy,
    };
  },
);

function whyBarred(who: Staff, approval: ApprovalState, now: number, opened_at?: string): Progress['barred'] {
  const right = who.kind === 'person' ? rightTo(who, approval, now, opened_at) : 'not_an_approver';
  if (typeof right !== 'string') return undefined;
  return right === 'came_later' && approval.status !== 'pending' ? undefined : right;
}
