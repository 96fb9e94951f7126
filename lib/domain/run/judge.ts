import type { JsonObject } from '@/lib/core/json';
import { type CompiledTool, usableTool } from '@/lib/domain/policy/compile';
import { evaluate, EVALUATOR_VERSION } from '@/lib/domain/policy/evaluate';
import { targetRead } from '@/lib/domain/policy/target';
import type { LimitCharge, PolicyCall, Refusal, TargetState, Verdict } from '@/lib/domain/policy/types';
import { autonomyKey } from './authority';
import type { VerdictBlob } from './blobs';
import type { Draft } from './draft';
import type { StepRef, VerdictFacts } from './events';
import type { UsageScope } from './facts';
import { isWrite } from './state';

/** All that the gates found about one call. A proposal, an edit and the recheck are judged alike. */
export interface Judgement {
  call: PolicyCall;
  tool?: CompiledTool;
  verdict: Verdict;
  charges: LimitCharge[];
  twin?: StepRef;
  target?: TargetState;
}

export function policyCall({ run }: Draft, tool: string, params: JsonObject, calls = run.calls): PolicyCall {
  return { context: run.context, tool, params, run: { run_id: run.run_id, agent: run.agent, calls } };
}

/** A call that is refused before policy is asked. */
export function refuse(draft: Draft, call: PolicyCall, refusal: Refusal): Judgement {
  const tool = usableTool(draft.policy, call.context, call.tool);
  return { call, tool, charges: [], verdict: { decision: 'deny', grounds: [], limits: [], ...refusal } };
}

export function judge(draft: Draft, call: PolicyCall, scope: UsageScope = {}): Judgement {
  const { facts, policy } = draft;
  const tool = usableTool(policy, call.context, call.tool);
  let charges: LimitCharge[] = [];
  const verdict = evaluate(policy, call, {
    autonomy: autonomyOf(draft, call.tool) ?? 'runs_alone',
    usage: (asked) => facts.usage((charges = asked), scope),
  });
  const judged = { call, tool, verdict, charges };
  if (verdict.decision === 'deny' || !tool) return judged;
  const deny = (refusal: Refusal): Verdict => ({ ...verdict, decision: 'deny', ...refusal });

  const twin = isWrite(tool.spec) ? facts.unknownTwin(call.tool, call.params) : undefined;
  if (twin) {
    const reason =
      `An identical call (run ${twin.run_id}, step ${twin.step_id}) was sent, and whether it took effect is unknown. ` +
      'Do not guess and do not send it again: a person has to settle that one first.';
    return { ...judged, twin, verdict: deny({ code: 'twin_unknown', reason }) };
  }

  const read = targetRead(policy, tool, call);
  if (!read) return judged;
  if ('code' in read) return { ...judged, verdict: deny(read) };
  const target = facts.target(tool, call, read);
  const refusal = targetRefusal(target);
  return { ...judged, target, verdict: refusal ? deny(refusal) : verdict };
}

function targetRefusal(target: TargetState): Refusal | undefined {
  if (target.state === 'unreadable') {
    return {
      code: 'target_unreadable',
      reason: `Nothing was sent. ${target.reason}`,
    };
  }
  return target.failed.length > 0
    ? { code: 'precondition_failed', reason: target.failed.join(' ') }
    : undefined;
}

function autonomyOf({ facts, run }: Draft, tool: string) {
  const { autonomy } = facts.authority;
  const level = autonomy.size > 0 ? autonomy.get(autonomyKey(run, tool)) : undefined;
  return level === 'runs_alone' ? undefined : level;
}

/** A target's text need not be well-formed, so it is stored in a form that escapes what is not. */
export function targetVersion(draft: Draft, { target }: Judgement): string | undefined {
  if (!target || target.state === 'unreadable') return undefined;
  return draft.storeText(JSON.stringify([target.state, target.version]));
}

/** Stores what the judgement rested on, for the event that records it. */
export function recordFacts(
  draft: Draft,
  keyId: string,
  { call, verdict, twin, target }: Judgement,
): VerdictFacts {
  const { grounds, limits } = verdict;
  const blob: VerdictBlob = {
    grounds,
    limits,
    issues: verdict.decision === 'deny' ? verdict.issues : undefined,
  };
  const spoke =
    limits.length > 0 || blob.issues || grounds.some((ground) => ground.then !== 'allow' || ground.when);
  return {
    config_version: draft.facts.authority.configVersion,
    evaluator: EVALUATOR_VERSION,
    calls: call.run.calls,
    autonomy: autonomyOf(draft, call.tool),
    twin,
    key_owner: draft.facts.authority.keys.get(keyId)?.ownerId,
    target_digest: target && draft.storeText(JSON.stringify(target)),
    verdict_digest: spoke ? draft.storeText(JSON.stringify(blob)) : undefined,
  };
}
