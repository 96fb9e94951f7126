import type { JsonObject } from '@/lib/core/json';
import type { Approval } from '@/lib/core/wire';
import type { Findings } from '@/lib/domain/flags/types';
import type { Staff } from '@/lib/domain/permissions';
import type { CardBlob } from '@/lib/domain/run/blobs';
import { readBlobs } from '@/lib/log/read-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { maskBlobs } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { wholePreview } from '@/lib/views/review/card-rows';
import { digestsOfDiscussion, discussionOf } from '@/lib/views/review/discussion';
import { reachOf } from '@/lib/views/review/reach';
import { shownRight } from '@/lib/views/review/votes';
import { showFlags } from './flags';
import { type Held, loadApproval } from './load-approval';

export async function presentApprovals(gate: Gate, who: Staff, held: Held[]): Promise<Approval[]> {
  // One request comes with all the rows of its preview, and a list with the first few.
  const targetOf = ({ step }: Held) =>
    held.length === 1 && step.parsed_digest ? step.target_digest : undefined;
  const refs = held.flatMap(({ run, step }) =>
    [
      step.params_digest,
      step.flags_digest,
      step.approval.card_digest,
      targetOf({ run, step }),
      ...step.approval.votes.map((vote) => vote.reason_digest),
      ...digestsOfDiscussion(step.approval),
    ].map((digest) => ({ run_id: run.run_id, digest })),
  );
  const blobs = await maskBlobs(
    gate,
    who,
    held.map(({ run, step }) => ({ run_id: run.run_id, step })),
    await readBlobs(gate.db, who.tenantId, refs),
  );
  const flags = await showFlags(
    gate,
    who,
    held.map(({ step }) => ({
      flags: blobs.get<Findings>(step.flags_digest)?.flags,
      params: blobs.get(step.params_digest),
    })),
  );
  const { people } = await gate.authorities.current(who.tenantId);
  return held.map(({ run, step }, at) => {
    const { approval } = step;
    const card = blobs.get<CardBlob>(approval.card_digest);
    return {
      approval_id: approval.approval_id,
      status: approval.status,
      run_id: run.run_id,
      step_id: step.step_id,
      agent: run.agent,
      context: run.context,
      environment: run.environment,
      tool: step.tool,
      risk_level: step.risk_level,
      params: blobs.get<JsonObject>(step.params_digest) ?? {},
      action_hash: step.action_hash,
      approvers_required: approval.approvers_required,
      passkey_required: approval.passkey,
      groups: approval.groups,
      decisions: approval.votes.map(({ kind, email, at, right, reason_digest }) => {
        return { kind, by: email, at, reason: blobs.get<string>(reason_digest), ...shownRight(right) };
      }),
      ...discussionOf(approval, blobs, people),
      requested_at: approval.requested_at,
      expires_at: approval.expires_at,
      closed_at: approval.closed_at,
      call_status: step.status,
      replaces: step.replaces,
      replaced_by: step.replaced_by,
      side_effects: card?.side_effects ?? [],
      flags: (flags[at] ?? []).map(({ kind, param, message }) => ({ kind, param, message })),
      grant_id: (step.gave ?? step.grant)?.grant_id,
      effects: card?.parsed?.flatMap(({ effects }) =>
        effects.map(({ kind, text, free }) => ({ kind, text, free })),
      ),
      preview: card?.preview && {
        ...wholePreview(card, blobs.get(targetOf({ run, step }))),
        warnings: reachOf(card),
      },
    };
  });
}

export async function presentApproval(gate: Gate, who: Staff, held: Held): Promise<Approval> {
  const [approval] = await presentApprovals(gate, who, [held]);
  return approval as Approval;
}

export const getApproval = service(
  'read_approvals',
  async (gate, who, approvalId: string): Promise<Approval> => {
    return presentApproval(gate, who, await loadApproval(gate, who, approvalId));
  },
);
