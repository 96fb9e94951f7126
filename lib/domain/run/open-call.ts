import { digestOf } from '@/lib/core/hash';
import { sampleOf } from '@/lib/domain/effects/preview';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import { describeCall, referenceOf } from '@/lib/domain/policy/describe';
import { spotCheckRate } from '@/lib/domain/policy/evaluate';
import { previewIn, sendsVersion } from '@/lib/domain/policy/target';
import { sortsOf } from '@/lib/domain/policy/understand';
import type { CardBlob, NoteBlob } from './blobs';
import { type Draft, GATE } from './draft';
import { groupsFor, planEscalation } from './escalation';
import type { RunPayloads, VerdictFacts } from './events';
import { useGrant } from './grants';
import { type Judgement, recordFacts, targetVersion } from './judge';
import { lease } from './lease';
import { waitForLock } from './locks';
import type { CallStep } from './state';

const MINUTE_MS = 60_000;
const SAMPLE_ROWS = 3;

export interface NewCall {
  actor: string;
  step_id: string;
  key_id: string;
  note?: NoteBlob;
  claim_id?: string;
  merge?: boolean;
  /** What was looked at before policy was asked. */
  facts?: Pick<VerdictFacts, 'stop' | 'family' | 'waiting' | 'shared_write'>;
  content_cut?: true;
  /** A replacement always has an approval, which needs at least the approvers of the step that it replaces. */
  replaces?: CallStep;
  repeats?: CallStep;
}

/** Records a call with its verdict, and what the verdict leads to: nothing, a request for approval, or the intent to send. */
export function openCall(draft: Draft, opening: NewCall, judgement: Judgement): void {
  const { actor, step_id, replaces, repeats } = opening;
  const { call, tool, verdict } = judgement;
  const plan = {
    tool: call.tool,
    registration_digest: tool?.digest,
    params_digest: draft.store(call.params),
    target_version: targetVersion(draft, judgement),
  };
  const origin =
    replaces && (replaces.origin ?? { step_id: replaces.step_id, params_digest: replaces.params_digest });
  const action_hash = digestOf({ evidence: opening.note?.evidence, ...plan });
  const emit = (
    rest: Pick<RunPayloads['tool_call'], 'policy_decision'> & Partial<RunPayloads['tool_call']>,
    draw?: number,
  ) =>
    draft.emit(actor, 'tool_call', step_id, {
      action_hash,
      ...plan,
      content_cut: opening.content_cut,
      note_digest: opening.note && draft.store(opening.note),
      key_id: opening.key_id,
      risk_level: tool?.spec.risk_level ?? 'critical',
      action: tool?.spec.action,
      executor: tool?.spec.executor.kind,
      untrusted: tool?.spec.untrusted || undefined,
      sorts: verdict.decision === 'deny' ? undefined : judgement.parsed && sortsOf(judgement.parsed),
      replaces: replaces?.step_id,
      origin,
      exempt_until: draft.policy.contexts.get(call.context)?.exempt?.get(call.tool)?.until,
      would_require: verdict.decision === 'allow' && !replaces ? verdict.would_require : undefined,
      merges: opening.merge || undefined,
      facts: { draw, ...recordFacts(draft, opening.key_id, judgement), ...opening.facts },
      ...rest,
    });
  const index = {
    params: call.params,
    originParams: origin && draft.params(origin),
    reference: tool && referenceOf(tool, call),
    sideEffects: [] as string[],
  };
  draft.indexes.set(step_id, index);

  if (verdict.decision === 'deny') {
    const refused = { code: verdict.code, reason_digest: draft.storeReason(verdict.reason) };
    emit({ ...refused, policy_decision: repeats ? 'repeat_rejection' : 'deny', repeats: repeats?.step_id });
    return;
  }
  if (!tool) throw new Error(`policy let "${call.tool}" pass, which the context cannot use`);
  draft.charges.push(...judgement.charges.map((charge) => ({ ...charge, step_id })));
  const valid_ms = Math.ceil(tool.spec.approval_policy.valid_minutes * MINUTE_MS);

  if (verdict.decision === 'allow' && !replaces) {
    const rate = Math.max(spotCheckRate(tool, verdict), useGrant(draft, step_id, judgement));
    const draw = rate > 0 ? draft.facts.draw() : undefined;
    const unclaimed = runByAgent(tool.spec.executor.kind) && !opening.claim_id;
    const waits = unclaimed || judgement.lock?.holder;
    const start = waits
      ? { valid_until: draft.after(valid_ms) }
      : { dispatch: lease(draft, { step_id, action_hash }, tool, judgement, opening.claim_id) };
    emit(
      {
        policy_decision: 'allow',
        spot_check: draw !== undefined && draw < rate ? true : undefined,
        ...start,
      },
      draw,
    );
    if (judgement.lock?.holder && !unclaimed)
      waitForLock(draft, draft.call(step_id), judgement.lock, recordFacts(draft, opening.key_id, judgement));
    return;
  }

  const approval_id = draft.facts.newId('apr');
  const card = cardOf(tool, judgement);
  index.sideEffects = card.side_effects;
  const flagged = [...new Set(judgement.findings?.flags.map(({ kind }) => kind))];
  const prompt = draft.run.prompts?.at(-1)?.brief_digest;
  emit({ policy_decision: 'require_approval', approval_id });
  draft.emit(GATE, 'approval_requested', step_id, {
    approval_id,
    approvers_required: approversNeeded(judgement, replaces),
    ...whoMayDecide(draft, tool, opening.key_id, replaces),
    ...planEscalation(draft, tool.spec.approval_policy, replaces),
    expires_at: draft.after(tool.spec.approval_policy.sla_minutes * MINUTE_MS),
    valid_ms,
    on_reject: tool.spec.approval_policy.on_reject,
    passkey: tool.spec.approval_policy.passkey || undefined,
    flagged: flagged.length > 0 ? flagged : undefined,
    brief_digest: prompt === draft.run.brief_digest ? undefined : prompt,
    card_digest: draft.storeRaw(card),
  });
}

export function approversNeeded({ verdict }: Pick<Judgement, 'verdict'>, replaces?: CallStep): number {
  const own = verdict.decision === 'require_approval' ? verdict.approvers : 0;
  return Math.max(own, replaces?.approval?.approvers_required ?? 0);
}

/** By today's policy. With `step`, the groups to which its request was escalated count too. */
export function whoMayDecide(draft: Draft, tool: CompiledTool, keyId: string, step?: CallStep) {
  const selfApproval = draft.facts.authority.policy.contexts.get(draft.run.context)?.spec.self_approval;
  return {
    groups: groupsFor(tool.spec.approval_policy, step),
    excluded_user_id: selfApproval ? undefined : draft.key(keyId)?.ownerId,
  };
}

export function cardOf(tool: CompiledTool, { call, target, shown }: Judgement): CardBlob {
  const { reversible, impact_scope, rollback } = tool.spec;
  const preview = previewIn(tool.spec, target);
  return {
    ...describeCall(tool, call, target),
    parsed: shown,
    preview: preview && sampleOf(preview, SAMPLE_ROWS),
    description: tool.description,
    reversible,
    impact_scope,
    rollback: rollback && { method: rollback.method, cost: rollback.cost },
    conditional: sendsVersion(tool.spec) || undefined,
  };
}
