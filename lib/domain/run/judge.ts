import { messageOf } from '@/lib/core/errors';
import type { ParsedParam } from '@/lib/domain/effects/types';
import type { Findings } from '@/lib/domain/flags/types';
import { type CompiledTool, usableTool } from '@/lib/domain/policy/compile';
import { evaluate, EVALUATOR_VERSION } from '@/lib/domain/policy/evaluate';
import { previewIn, targetRead } from '@/lib/domain/policy/target';
import type { LimitCharge, PolicyCall, Refusal, TargetState, Verdict } from '@/lib/domain/policy/types';
import { type Parsed, understand } from '@/lib/domain/policy/understand';
import { paceOf } from '@/lib/domain/run/observe/sample';
import type { Sample } from '@/lib/domain/run/observe/types';
import { autonomyKey } from './authority';
import type { UndoneBlob, VerdictBlob } from './blobs';
import type { Draft } from './draft';
import type { GrantUse, StepRef, VerdictFacts } from './events';
import { evidenceRefusal } from './evidence';
import type { UsageScope } from './facts';
import { lockOn, resourceOf, type ResourceLock } from './locks';
import { readTarget, takeSample } from './own-reads';
import { rollbackRefusal, undoneBy } from './rollback';
import { type CallStep, isWrite } from './state';

/** All that the gates found about one call. A proposal, an edit and the recheck are judged alike. */
export interface Judgement {
  call: PolicyCall;
  /** As it stands for this call, which for a parsed one may be a read. */
  tool?: CompiledTool;
  parsed?: Parsed;
  shown?: ParsedParam[];
  findings?: Findings;
  grant?: GrantUse;
  verdict: Verdict;
  charges: LimitCharge[];
  escape?: VerdictFacts['escape'];
  twin?: StepRef;
  lock?: ResourceLock;
  target?: TargetState;
  /** For a rollback: the target of the operation that it undoes. */
  undone?: TargetState;
  baseline?: { sample: Sample; every_ms: number };
}

/** A call that is refused before policy is asked. */
export function refuse(draft: Draft, call: PolicyCall, refusal: Refusal): Judgement {
  const tool = usableTool(draft.policy, call.context, call.tool);
  return { call, tool, charges: [], verdict: { decision: 'deny', grounds: [], limits: [], ...refusal } };
}

/** What a call is judged as, besides its place in the limits. */
export interface Occasion extends UsageScope {
  /** The step whose call this is again. Its flags are those that it had. */
  again?: CallStep;
  /** The step whose place it would take. */
  instead?: CallStep;
}

/** A rollback is the gate's own call, and there is nothing in it to catch. */
export function findingsOf(
  draft: Draft,
  tool: CompiledTool,
  call: PolicyCall,
  { again, instead }: Occasion = {},
): Findings {
  if (again?.flags_digest) return draft.blob<Findings>(again.flags_digest);
  return again || draft.run.rollback_of
    ? { flags: [], origins: [] }
    : draft.facts.examine(tool, call, instead);
}

function passPolicy(draft: Draft, call: PolicyCall, scope: Occasion, undoable?: boolean): Judgement {
  const { facts, policy } = draft;
  const registered = usableTool(policy, call.context, call.tool);
  const { level = 'runs_alone', sorts } = autonomyOf(draft, call.tool) ?? {};
  const found: Pick<Judgement, 'charges' | 'escape' | 'parsed' | 'findings'> = { charges: [] };
  const flags = () =>
    (found.findings ??= registered && findingsOf(draft, registered, call, scope))?.flags ?? [];
  const verdict = evaluate(policy, call, {
    autonomy: level,
    autonomySorts: sorts,
    escape: (...asked) => (found.escape = facts.escape(...asked)),
    usage: (asked) =>
      facts.usage((found.charges = asked), { without: scope.without, aheadOf: scope.aheadOf }),
    parse: (...asked) => (found.parsed = facts.parse(...asked)),
    flags,
    undoable,
  });
  if (
    verdict.decision === 'require_approval' ||
    (verdict.decision === 'allow' && (scope.instead ?? verdict.would_require))
  )
    flags();
  const understood = registered && found.parsed && understand(registered, found.parsed, undoable);
  return { call, verdict, ...found, tool: understood?.tool ?? registered, shown: understood?.shown };
}

/** At a recheck, which `scope.aheadOf` marks, nothing is read while another operation holds the resource. */
export function judge(draft: Draft, call: PolicyCall, keyId: string, scope: Occasion = {}): Judgement {
  const { facts, policy } = draft;
  const judged = passPolicy(draft, call, scope);
  const { tool, verdict } = judged;
  if (verdict.decision === 'deny' || !tool) return judged;
  const deny = (refusal: Refusal): Verdict => ({ ...verdict, decision: 'deny', ...refusal });

  const twin = isWrite(tool.spec) ? facts.unknownTwin(call.tool, call.params) : undefined;
  if (twin) {
    const reason =
      `An identical call (run ${twin.run_id}, step ${twin.step_id}) was sent, and whether it took effect is unknown. ` +
      'Do not guess and do not send it again: the gate or a person has to settle that one first. Ask for that step’s outcome.';
    return { ...judged, twin, verdict: deny({ code: 'twin_unknown', reason }) };
  }

  const undone = undoneBy(draft);
  // A rollback rests on the operation that it undoes.
  const needs = (undone ? undefined : evidenceRefusal(draft, tool, call)) ?? needsOf(tool, call, undone);
  if ('code' in needs) return { ...judged, verdict: deny(needs) };
  const lock = needs.resource === undefined ? undefined : lockOn(draft, needs.resource, scope.aheadOf);
  if (lock?.holder && scope.aheadOf !== undefined) return { ...judged, lock };

  const read = targetRead(policy, tool, call);
  if (read && 'code' in read) return { ...judged, verdict: deny(read) };
  const as = { ownerId: draft.key(keyId)?.ownerId };
  const baseline = needs.pace && { sample: takeSample(draft, tool, call, as), every_ms: needs.pace.every_ms };
  const found = {
    target: read && facts.target(tool, call, read, as),
    undone: undone?.left && readTarget(draft, undone.call, { ...as, undone: true }),
  };
  const refusal =
    (undone && rollbackRefusal(undone.left, found.undone)) ?? (found.target && targetRefusal(found.target));
  if (refusal) return { ...judged, ...found, verdict: deny(refusal) };
  // Only the rows show whether a write can be undone, and one that cannot be may need a person after all.
  const preview = previewIn(tool.spec, found.target);
  return {
    lock,
    baseline,
    ...(preview ? passPolicy(draft, call, scope, !preview.no_rollback) : judged),
    ...found,
  };
}

/** A rollback is not observed, or harm could set off one after another. */
function needsOf(
  tool: CompiledTool,
  call: PolicyCall,
  undone?: UndoneBlob,
): { resource?: string; pace?: ReturnType<typeof paceOf> } | Refusal {
  let key = 'target.resource';
  try {
    const resource = resourceOf(tool, call) ?? undone?.resource;
    key = 'observe.seconds';
    return { resource, pace: undone ? undefined : paceOf(tool, call) };
  } catch (error) {
    const reason = `The tool’s ${key} could not be evaluated for these parameters: ${messageOf(error)}.`;
    return { code: 'rule_error', reason };
  }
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

export function autonomyOf({ facts, run }: Draft, tool: string) {
  const { autonomy } = facts.authority;
  const standing = autonomy.size > 0 ? autonomy.get(autonomyKey(run, tool)) : undefined;
  return standing?.level === 'runs_alone' ? undefined : standing;
}

export function targetVersion(draft: Draft, { target }: Judgement): string | undefined {
  if (!target || target.state === 'unreadable') return undefined;
  return draft.storeRaw([target.state, target.version]);
}

/** Stores what the judgement rested on, for the event that records it. */
export function recordFacts(
  draft: Draft,
  keyId: string,
  { call, verdict, escape, parsed, findings, grant, twin, lock, target, undone, baseline }: Judgement,
): VerdictFacts {
  const { grounds, limits } = verdict;
  const blob: VerdictBlob = {
    grounds,
    limits,
    issues: verdict.decision === 'deny' ? verdict.issues : undefined,
  };
  const spoke = limits.length > 0 || blob.issues || grounds.length > 0;
  return {
    config_version: draft.facts.authority.configVersion,
    evaluator: EVALUATOR_VERSION,
    calls: call.run.calls,
    autonomy: autonomyOf(draft, call.tool)?.level,
    autonomy_sorts: autonomyOf(draft, call.tool)?.sorts,
    untrusted: call.run.untrusted || undefined,
    flags_digest:
      findings && findings.flags.length + findings.origins.length > 0 ? draft.storeRaw(findings) : undefined,
    grant,
    escape,
    twin,
    resource_digest: lock && draft.store(lock.resource),
    lock_holder: lock?.holder,
    undone_target_digest: undone && draft.storeRaw(undone),
    sample_digest: baseline && draft.storeRaw(baseline.sample),
    sample_every_ms: baseline?.every_ms,
    key_owner: draft.key(keyId)?.ownerId,
    parsed_digest: parsed && draft.storeRaw(parsed),
    target_digest: target && draft.storeRaw(target),
    verdict_digest: spoke ? draft.storeRaw(blob) : undefined,
  };
}

/** An agent may ask for more oversight than policy does, and never for less. */
export function heldForPerson(judgement: Judgement): Judgement {
  const { verdict } = judgement;
  if (verdict.decision === 'deny') return judgement;
  const text = 'The agent’s own set-up asks for a person’s approval of this call.';
  const ground = { source: 'agent', then: 'require_approval', approvers: 1, text } as const;
  const asked =
    verdict.decision === 'allow'
      ? { approvers: 1, grounds: [ground] }
      : { ...verdict, grounds: [...verdict.grounds, ground] };
  return { ...judgement, verdict: { ...asked, decision: 'require_approval', limits: verdict.limits } };
}
