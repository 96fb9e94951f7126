import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { actorOf, type Agent } from '@/lib/domain/permissions';
import { usableTool } from '@/lib/domain/policy/compile';
import { notAllowed } from '@/lib/domain/policy/evaluate';
import type { Refusal } from '@/lib/domain/policy/types';
import type { NoteBlob } from '@/lib/domain/run/blobs';
import { keptOfBlocked, keptOfBlockedNote, keptOfBlockedParse } from '@/lib/domain/run/blocked-content';
import { type Draft, GATE } from '@/lib/domain/run/draft';
import { endRun, refuseIfRolledOver, RUN_ENDINGS } from '@/lib/domain/run/end-run';
import type { VerdictFacts } from '@/lib/domain/run/events';
import { unrecorded } from '@/lib/domain/run/evidence';
import { isInherited } from '@/lib/domain/run/fork';
import { underGrant } from '@/lib/domain/run/grants';
import { findingsOf, heldForPerson, judge, type Judgement, refuse } from '@/lib/domain/run/judge';
import { isSameCall } from '@/lib/domain/run/merge';
import { type NewCall, openCall } from '@/lib/domain/run/open-call';
import { passedQuota, shareQuotas, tooManyWaiting } from '@/lib/domain/run/quotas';
import { cwdOf, policyCall } from '@/lib/domain/run/sent-call';
import { actionKey, type CallStep, isWrite } from '@/lib/domain/run/state';
import { stopRefusal } from '@/lib/domain/run/stops';
import { claim } from './claim';
import { heldReason } from './lifecycle';

interface Propose {
  agent: Agent;
  step_id: string;
  tool: string;
  params: JsonObject;
  note?: NoteBlob;
  claim_id?: string;
  /** The caller has no step ids: `step_id` is used only if this is not an earlier call made again. */
  merge?: boolean;
}

export function propose(draft: Draft, command: Propose): string {
  const { agent, step_id, tool, params, note, claim_id } = command;
  const paramsDigest = draft.digest(params);
  const earlier = retriedStep(draft, command, paramsDigest) ?? (command.merge && sameCall(draft, command));
  if (earlier) return earlier;

  const rejectedStep = draft.run.rejected[actionKey(tool, paramsDigest)];
  if (!rejectedStep) refuseIfRolledOver(draft);
  const call = { ...policyCall(draft, tool, params), cwd: cwdOf(draft, tool, () => note) };
  const facts = {
    stop: draft.stopOn(tool),
    family: shareQuotas(draft, step_id),
  };
  const opening = {
    actor: draft.run.rollback_of?.by ?? actorOf(agent),
    step_id,
    key_id: agent.keyId,
    note,
    claim_id,
    merge: command.merge,
    facts,
  };
  const refusal = runRefusal(draft, command, facts);
  if (refusal) {
    openJudged(draft, opening, refuse(draft, call, refusal));
    if (refusal.code === 'quota_exceeded') endRun(draft, GATE, 'quota_exceeded');
  } else if (rejectedStep) {
    const repeats = draft.call(rejectedStep);
    openCall(draft, { ...opening, repeats }, refuse(draft, call, alreadyRejected(draft, repeats)));
  } else {
    const judged = judge(draft, call, agent.keyId);
    const shared_write = sharedWriteOf(draft, step_id, judged);
    if (shared_write) {
      const reason = `This run is a fork, and the run that it forked from made this same write, as step ${shared_write}. It has had its effect. Do not send it again.`;
      openJudged(
        draft,
        { ...opening, facts: { ...facts, shared_write } },
        blockedBy(judged, { code: 'already_made', reason }),
      );
      return step_id;
    }
    const judgement = note?.require_approval
      ? withFindings(draft, heldForPerson(judged))
      : underGrant(draft, judged, agent.keyId);
    const asks = judgement.verdict.decision === 'require_approval' && !draft.run.rollback_of;
    const full = asks && tooManyWaiting(draft);
    if (!full) openJudged(draft, opening, judgement);
    else
      openJudged(
        draft,
        { ...opening, facts: { ...facts, waiting: full.waiting } },
        blockedBy(judgement, full.refusal),
      );
  }
  return step_id;
}

function withFindings(draft: Draft, judged: Judgement): Judgement {
  const { tool, call, verdict, findings } = judged;
  return tool && verdict.decision !== 'deny'
    ? { ...judged, findings: findings ?? findingsOf(draft, tool, call) }
    : judged;
}

/** A changed agent may come to a shared write under another step id. */
function sharedWriteOf(
  { run, facts }: Draft,
  stepId: string,
  { tool, call, verdict }: Judgement,
): string | undefined {
  const mayRepeat = run.forked_from && verdict.decision !== 'deny' && tool && isWrite(tool.spec);
  return mayRepeat ? facts.sharedWrite(stepId, call.tool, call.params) : undefined;
}

const blockedBy = (judgement: Judgement, refusal: Refusal): Judgement => ({
  ...judgement,
  verdict: { ...judgement.verdict, decision: 'deny', ...refusal },
});

function openJudged(draft: Draft, opening: NewCall, judgement: Judgement): void {
  const { call, verdict } = judgement;
  if (verdict.decision !== 'deny') return openCall(draft, opening, judgement);
  const [params, note] = [keptOfBlocked(call.params), keptOfBlockedNote(opening.note)];
  const parsed = keptOfBlockedParse(judgement.parsed);
  const content_cut =
    params !== call.params || note !== opening.note || parsed !== judgement.parsed || undefined;
  openCall(draft, { ...opening, note, content_cut }, { ...judgement, parsed, call: { ...call, params } });
}

function retriedStep(draft: Draft, command: Propose, paramsDigest: string): string | undefined {
  const { agent, step_id, params, claim_id } = command;
  const step = draft.step(step_id);
  if (!step) return undefined;
  const isSame = (digest: string | undefined, mayBeCut: boolean) =>
    digest === paramsDigest || (mayBeCut && digest === draft.digest(keptOfBlocked(params)));
  if (isInherited(step, 'call') && step.name === command.tool && isSame(step.input_digest, true))
    return step_id;
  if (
    step.kind !== 'call' ||
    step.tool !== command.tool ||
    !isSame(step.params_digest, step.content_cut ?? false)
  ) {
    throw new GateError(
      'step_conflict',
      `Step "${step_id}" already holds another action. Use a new step_id.`,
    );
  }
  const claimable = step.status === 'approved' && runByAgent(step.executor);
  return claim_id && claimable ? claim(draft, { agent, step_id, claim_id, params }) : step_id;
}

function sameCall(draft: Draft, { tool, params }: Propose): string | undefined {
  const twin = draft.facts.latestTwin(tool, params);
  if (twin && isSameCall(draft.run, draft.latest(twin), draft.facts.now)) return twin;
  const { implicit, status, key_held_until } = draft.run;
  if (implicit && status !== 'running' && !key_held_until)
    throw new GateError('run_ended', 'This run has closed.');
  return undefined;
}

function runRefusal(
  draft: Draft,
  { tool, note, merge }: Propose,
  { stop, family }: Pick<VerdictFacts, 'stop' | 'family'>,
): Refusal | undefined {
  const { status, key_held_until, open, context } = draft.run;
  if (key_held_until) return { code: 'key_held', reason: heldReason(key_held_until) };
  if (status !== 'running') {
    return { code: 'run_ended', reason: `This run takes no more calls: ${RUN_ENDINGS[status]}.` };
  }
  const passed = passedQuota(draft, family, { calls: 1 });
  if (passed) return { code: 'quota_exceeded', reason: passed };
  if (stop) return stopRefusal(stop);
  if (open.length >= LIMITS.openStepsPerRun) {
    const reason = `This run has ${open.length} unfinished steps, the most that it may. Wait for some of them to finish.`;
    return { code: 'too_many_open_steps', reason };
  }
  const overMcp = merge ? usableTool(draft.policy, context, tool) : undefined;
  if (overMcp?.unregistered) return notAllowed(tool);
  if (runByAgent(overMcp?.spec.executor.kind)) {
    const reason = `"${tool}" runs in the agent’s own code, so it cannot be called over MCP.`;
    return { code: 'tool_not_allowed', reason };
  }
  return unrecorded(draft, note?.evidence);
}

function alreadyRejected(draft: Draft, rejected: CallStep): Refusal {
  const first = rejected.reason_digest ? ` ${draft.facts.blob(rejected.reason_digest) as string}` : '';
  return {
    code: 'already_rejected',
    reason: `This same call was rejected earlier, and nobody was asked again.${first}`,
  };
}
