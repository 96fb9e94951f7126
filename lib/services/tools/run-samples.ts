import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { digestOf } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import type { Call } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { parseResult } from '@/lib/domain/policy/read-result';
import { type Finding, findingOf, type SampleReport } from '@/lib/domain/servers/contract';
import type { Gate } from '@/lib/runtime/gate';
import { cancelCall } from '@/lib/services/calls/cancel';
import { proposeCall } from '@/lib/services/calls/propose';
import { readOriginal } from './read-result';

export interface Trial {
  tool: string;
  samples: JsonObject[];
  /** A read that shows the target's state. It must give the same before and after each sample. */
  witness?: { tool: string; params: JsonObject };
}

/** Each call is an agent's like any other, and passes every gate. One that needs a person is withdrawn. */
export async function runSamples(
  gate: Gate,
  agent: Agent,
  runId: string,
  trial: Trial,
): Promise<SampleReport[]> {
  const { tool, samples, witness } = trial;

  async function call(step_id: string, action: { tool: string; params: JsonObject }): Promise<Call> {
    const proposal = { step_id, ...action, reason: `A contract test of ${tool}. It waits for no approval.` };
    const first = await proposeCall(gate, agent, runId, proposal, { seconds: 0 });
    if (first.status === 'pending') await cancelCall(gate, agent, runId, step_id);
    if (first.status !== 'executing') return first;
    return proposeCall(gate, agent, runId, proposal, { seconds: LIMITS.waitSeconds });
  }

  /** The `_meta` of an MCP result describes the exchange, and not the target. */
  async function look(step_id: string, read: NonNullable<Trial['witness']>) {
    const seen = await call(step_id, read);
    if (seen.status !== 'succeeded' || seen.result_cut) return { seen };
    const result =
      seen.result === undefined
        ? null
        : parseResult((await readOriginal(gate, agent, runId, step_id)).original);
    return { seen, state: digestOf(isJsonObject(result) ? { ...result, _meta: undefined } : result) };
  }

  async function trySample(params: JsonObject, index: number): Promise<SampleReport> {
    const id = `sample-${index + 1}`;
    const report = (finding: Finding, { step_id, status, code, reason }: Call) => ({
      params,
      finding,
      step_id,
      status,
      code,
      reason,
    });
    const before = witness && (await look(`${id}.before`, witness));
    if (before && !before.state) return report('witness_failed', before.seen);
    // A witness that differs from itself, or a target that others are changing, would blame the sample.
    const again = witness && (await look(`${id}.again`, witness));
    if (again && again.state !== before?.state) return report('witness_unsteady', again.seen);

    const sample = await call(id, { tool, params });
    const after = witness && sample.operation_id ? await look(`${id}.after`, witness) : undefined;
    if (after && !after.state) return report('witness_failed', after.seen);
    return report(after && after.state !== before?.state ? 'changed_target' : findingOf(sample), sample);
  }

  const reports: SampleReport[] = [];
  for (const [index, params] of samples.entries()) reports.push(await trySample(params, index));
  return reports;
}
