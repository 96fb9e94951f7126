import { loadParsers, parseCall } from '@/lib/domain/effects/parse-call';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { ConfinedPath } from '@/lib/domain/policy/confinement';
import { evaluate } from '@/lib/domain/policy/evaluate';
import { targetRead } from '@/lib/domain/policy/target';
import type { LimitCharge, PolicyCall, Verdict } from '@/lib/domain/policy/types';
import { isParsed, type Parsed, understand } from '@/lib/domain/policy/understand';
import { type Authority, autonomyKey, stopOn } from '@/lib/domain/run/authority';
import { stopRefusal } from '@/lib/domain/run/stops';
import { findEscape, runsOnThisHost } from '@/lib/executors/real-paths';
import { readUsage } from '@/lib/log/limit-usage';
import type { Gate } from '@/lib/runtime/gate';

/** Judges a call with today's totals, but with no flags and no grants. Nothing is sent, read from a target, charged or logged. */
export async function judgeUnsent(gate: Gate, authority: Authority, tool: CompiledTool, call: PolicyCall) {
  const { policy, tenantId } = authority;
  const { agent } = call.run;
  const { level: autonomy = 'runs_alone', sorts: autonomySorts } =
    authority.autonomy.get(autonomyKey({ context: call.context, agent }, call.tool)) ?? {};

  // Which paths and totals a call needs is known only from judging it, so it is judged twice.
  if (isParsed(tool.spec)) await loadParsers();
  let parsed: Parsed | undefined;
  const known = { autonomy, autonomySorts, parse: () => (parsed ??= parseCall(tool.spec, call)) };
  let [confined, charges]: [ConfinedPath[], LimitCharge[]] = [[], []];
  evaluate(policy, call, {
    ...known,
    escape: (_tool, asked) => void (confined = asked),
    usage: (asked) => (charges = asked).map(() => 0),
  });
  const escape = runsOnThisHost(tool, gate.publicUrl) ? await findEscape(confined) : undefined;
  const at = { tenantId, runId: '', now: gate.clock.now() };
  const totals = await Promise.all(charges.map((charge) => readUsage(gate, at, charge, {})));
  const stop = stopOn(authority, agent, call.tool);
  const verdict: Verdict = stop
    ? { decision: 'deny', ...stopRefusal(stop), grounds: [], limits: [] }
    : evaluate(policy, call, { ...known, escape: () => escape, usage: () => totals.map(({ used }) => used) });

  const understood = parsed && understand(tool, parsed);
  const target_unread =
    verdict.decision !== 'deny' && targetRead(policy, understood?.tool ?? tool, call) !== undefined;
  return { verdict, parsed: understood?.shown, target_unread };
}
