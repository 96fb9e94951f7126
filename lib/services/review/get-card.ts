import { pick } from 'es-toolkit';
import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { pathName } from '@/lib/core/values';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { Findings } from '@/lib/domain/flags/types';
import { voteChallenge } from '@/lib/domain/passkeys/signed-vote';
import { can, type Staff } from '@/lib/domain/permissions';
import type { TargetState } from '@/lib/domain/policy/types';
import type { BriefBlob, CardBlob, NoteBlob, UndoneBlob, VerdictBlob } from '@/lib/domain/run/blobs';
import { subjectOf } from '@/lib/domain/run/signatures';
import { readRunBlobs } from '@/lib/log/read-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { maskBlobs, masksFor } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import {
  annotateRows,
  describeTarget,
  whatDeservesTheEye,
  wholePreview,
  withoutShown,
} from '@/lib/views/review/card-rows';
import { gapsIn } from '@/lib/views/review/cautions';
import { type Baseline, paramRows } from '@/lib/views/review/param-rows';
import { mostSimilar } from '@/lib/views/review/similarity';
import { textEditsOf } from '@/lib/views/review/text-edits';
import type { Card } from '@/lib/views/review/types';
import { showFlags } from './flags';
import { loadApproval } from './load-approval';
import { approvedIn, historyOf, type Past, readPast } from './past';
import { readRunSteps, registrationOf, type Request } from './requests';

/** All that an approver reads and that stays the same while they read it. `getProgress` has the rest. */
export const getCard = service('read_approvals', async (gate, who, approvalId: string): Promise<Card> => {
  const { run, step } = await loadApproval(gate, who, approvalId);
  const [{ tenantId }, { run_id }, { approval }] = [who, run, step];
  const { params_digest, note_digest, verdict_digest, target_digest } = step;
  const digests = [
    params_digest,
    note_digest,
    verdict_digest,
    target_digest,
    step.flags_digest,
    approval.card_digest,
    run.brief_digest,
    approval.brief_digest,
    run.rollback_of?.reason_digest,
    run.rollback_of?.undone_digest,
  ];
  const masks = await masksFor(gate, who, [{ run_id, step }]);
  const blobs = masks.over(await readRunBlobs(gate.db, { tenantId, runId: run_id }, digests));
  const masked = masks.hides(step);
  const params = blobs.get<JsonObject>(params_digest);
  const card = blobs.get<CardBlob>(approval.card_digest);
  if (!params || !card)
    throw new GateError('erased', 'The content of this request was erased, by an admin or by retention.', {
      run_id,
      step_id: step.step_id,
    });
  const note = blobs.get<NoteBlob>(note_digest) ?? {};
  const verdict = blobs.get<VerdictBlob>(verdict_digest);
  const brief = blobs.get<BriefBlob>(run.brief_digest);

  const { spec, schema, constraints, contexts } = await registrationOf(
    gate,
    tenantId,
    { run_id, step },
    run.context,
  );
  const past = await readPast(gate, who, step.tool, contexts, approval.closed_at);
  const findings = blobs.get<Findings>(step.flags_digest);
  const [[flags = []], history, baseline, evidence] = await Promise.all([
    showFlags(gate, who, [{ flags: findings?.flags, params }]),
    historyOf(gate, who, past, params),
    chooseBaseline(gate, who, { run_id, step, masked }, card, past, params),
    readRunSteps(gate, tenantId, run_id, note.evidence ?? []),
  ]);
  const read = blobs.get<TargetState>(target_digest);
  const target = describeTarget(read, card, params, approval.requested_at);
  // What the gate read of the target is better evidence than what the agent says of it.
  const { edits, shows } = textEditsOf(
    target?.replaced.length ? {} : params,
    step.replaces ? undefined : note.before,
  );
  const approved = approvedIn(past).map((call) => call.params);
  const compared = paramRows(params, schema, baseline);
  const worthMarking =
    baseline?.source === 'most_like' ? whatDeservesTheEye(compared, approved, flags) : compared;
  const rows = annotateRows(worthMarking, { params, approved, constraints, target });
  const { before: _before, suggested: _suggested, target_summary: _summary, ...registration } = card;

  return {
    run_id,
    ...pick(run, ['agent', 'context', 'environment']),
    ...pick(step, ['step_id', 'action_hash', 'tool', 'risk_level']),
    ...pick(approval, ['approval_id', 'approvers_required', 'groups', 'on_reject']),
    ...pick(approval, ['requested_at', 'expires_at']),
    challenge:
      approval.passkey &&
      voteChallenge(subjectOf(tenantId, run_id, step), who.kind === 'person' ? who.userId : ''),
    executed_by_agent: runByAgent(step.executor),
    masked,
    may_register:
      can(who, 'configure') &&
      !spec &&
      !(await gate.authorities.current(tenantId)).policy.tools.has(step.tool),
    may_audit: can(who, 'audit'),
    undoes: run.rollback_of && {
      operation_id: run.rollback_of.operation_id,
      by: run.rollback_of.by,
      reason: blobs.get<string>(run.rollback_of.reason_digest),
      conditional: blobs.get<UndoneBlob>(run.rollback_of.undone_digest)?.left !== undefined,
    },
    registration: { ...registration, preview: wholePreview(card, read) },
    gaps: masked ? [] : gapsIn(card, spec, params),
    grounds: verdict?.grounds ?? [],
    is_replacement: step.replaces !== undefined,
    limits: verdict?.limits ?? [],
    params: JSON.stringify(params),
    schema: JSON.stringify(schema),
    baseline: baseline && { source: baseline.source, approval_id: baseline.approval_id },
    rows: withoutShown(rows, card, params, shows, baseline?.source === 'revision'),
    edits,
    flags,
    origins: (findings?.origins ?? []).map(({ path, ...origin }) => ({ name: pathName(path), ...origin })),
    target,
    history,
    account: {
      goal: brief?.goal,
      on_behalf_of: brief?.on_behalf_of,
      prompt: blobs.get<BriefBlob>(approval.brief_digest)?.goal,
      ...pick(note, ['reason', 'cwd', 'host']),
      suggested: paramRows(note.suggested_params ?? {}, schema),
      evidence: evidence.map((cited) => {
        return {
          step_id: cited.step_id,
          status: cited.status,
          tool: cited.kind === 'call' ? cited.tool : undefined,
        };
      }),
    },
  };
});

/** What the agent suggests is never the baseline: it could make any request look ordinary. */
async function chooseBaseline(
  gate: Gate,
  who: Staff,
  { run_id, step, masked }: Request & { masked: boolean },
  card: CardBlob,
  past: Past,
  params: JsonObject,
): Promise<(Baseline & NonNullable<Card['baseline']>) | undefined> {
  const { tenantId } = who;
  const [replaced] = await readRunSteps(gate, tenantId, run_id, [step.replaces]);
  if (replaced?.kind === 'call' && replaced.params_digest !== step.params_digest) {
    const plain = await readRunBlobs(gate.db, { tenantId, runId: run_id }, [replaced.params_digest]);
    // Whoever may judge an edit may see what it changed.
    const blobs = masked ? await maskBlobs(gate, who, [{ run_id, step: replaced }], plain) : plain;
    const params = blobs.get<JsonObject>(replaced.params_digest);
    if (params)
      return { source: 'revision', params, partial: false, approval_id: replaced.approval?.approval_id };
  }
  if (card.suggested && Object.keys(card.suggested).length > 0) {
    return { source: 'suggested', params: card.suggested, partial: true };
  }
  // Code and edits are read for themselves, and are never much like the last.
  if (card.parsed || textEditsOf(params).edits.length > 0) return undefined;
  const last = mostSimilar(params, approvedIn(past), 1)[0]?.call;
  return (
    last && {
      source: 'most_like',
      params: last.params,
      partial: false,
      approval_id: last.step.approval.approval_id,
    }
  );
}
