import { digestOf } from '@/lib/core/hash';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { ProposeCall } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { NoteBlob } from '@/lib/domain/run/blobs';
import { tracksDelivery } from '@/lib/domain/run/merge';
import { type ImplicitRuns, readImplicitRuns } from '@/lib/log/implicit-runs';
import { readRun } from '@/lib/log/read';
import { fingerprintOf } from '@/lib/log/twins';
import type { Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import type { TwinReading } from '@/lib/runtime/recent-calls';
import { transact, type Transacted } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { checkRate } from './check-rate';
import { formerRunsWith } from './former-runs';
import { type HandedCall, handOver } from './hand-over-call';
import { inFirstThatTakes, inRunForKey } from './implicit-run';
import { discoverFor } from './list-tools';

/**
 * A call from a client that has no step ids: an identical write that is still open, or just done, is the same call.
 * So is one with the same `request_id`, whatever came between.
 */
export const proposeMerged = service(
  'agent',
  async (
    gate,
    agent,
    input: { run_id?: string; request_id?: string; tool: unknown; params: unknown; note?: NoteBlob },
    wait: Wait,
  ): Promise<HandedCall> => {
    const { step_id, tool, params } = parseInput(ProposeCall, {
      step_id: input.request_id
        ? `call_${digestOf([agent.keyId, input.request_id]).slice(0, 32)}`
        : newId('call'),
      tool: input.tool,
      params: input.params,
    });
    await discoverFor(gate, agent, tool);
    const command = { kind: 'propose', agent, step_id, tool, params, note: input.note, merge: true } as const;
    const fingerprint = fingerprintOf(agent.tenantId, agent, tool, params);
    const runs = await readImplicitRuns(gate.db, agent.tenantId, agent.keyId, fingerprint);
    const twin = twinReadingOf(runs);
    const uncollected = input.run_id ? undefined : await leftInClosedRun(gate, agent, runs);
    const proposed =
      uncollected ??
      (await inRunForKey(
        gate,
        agent,
        input.run_id,
        async (ref, former) => {
          await checkRate(gate, agent, ref);
          return inFirstThatTakes(gate, await formerRunsWith(gate, ref, former, command), ref, command, twin);
        },
        runs,
      ));
    const isNew = proposed.draft.events.some(
      (event) => event.event_type === 'tool_call' && event.step_id === step_id,
    );
    const request = isNew ? 'new' : proposed.stepId === step_id ? 'resent' : 'merged';
    return { ...(await handOver(gate, agent, proposed, wait)), request };
  },
);

/** A twin in another run may hide an earlier one in the run that stands. */
function twinReadingOf({ standing, twin }: ImplicitRuns): TwinReading | undefined {
  if (!standing || (twin && twin.run_id !== standing.run_id)) return undefined;
  const step_id = twin && tracksDelivery(twin.step) ? twin.step.step_id : undefined;
  return { runId: standing.run_id, seq: standing.seq, step_id };
}

/** A call that was sent after its client had given up is still that client's to collect once the implicit run has ended. */
async function leftInClosedRun(
  gate: Gate,
  agent: Agent,
  { standing, twin }: ImplicitRuns,
): Promise<Transacted | undefined> {
  if (!twin || (twin.run_id === standing?.run_id && standing.status === 'running')) return undefined;
  const ref = runRef(agent, twin.run_id);
  const run = await readRun(gate.db, ref);
  if (!run?.implicit || run.key_id !== agent.keyId) return undefined;
  const seen = await transact(gate, ref, { kind: 'look', agent, step_id: twin.step.step_id });
  const step = seen.draft.latest(twin.step.step_id);
  const uncollected = step.dispatch && tracksDelivery(step) && !step.delivered_at;
  return uncollected && seen.draft.run.status !== 'running' ? seen : undefined;
}
