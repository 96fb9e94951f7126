import { isGateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { OpenRun } from '@/lib/core/wire';
import type { Conversation } from '@/lib/domain/coding/clients';
import type { Agent } from '@/lib/domain/permissions';
import type { Command } from '@/lib/domain/run/decide';
import type { RunState } from '@/lib/domain/run/state';
import { type ImplicitRuns, readImplicitRuns } from '@/lib/log/implicit-runs';
import { readRun, type RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import type { TwinReading } from '@/lib/runtime/recent-calls';
import { transact, type Transacted } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { continuing, runOf } from './conversation-run';

const MAX_ATTEMPTS = 5;

/**
 * Does `work` in the run that takes a request: the one that it names, its conversation's, or else its key's implicit run.
 * A key that is held gets the run that holds it either way, so that what it tries is blocked on the record.
 * `former` are the implicit runs that have rolled over, in which the same request may have been made before.
 */
export async function inRunForKey<Value>(
  gate: Gate,
  agent: Agent,
  named: string | Conversation | undefined,
  work: (ref: RunRef, former: RunState[]) => Promise<Value>,
  justRead?: ImplicitRuns,
): Promise<Value> {
  const { run_id } = parseInput(OpenRun, { run_id: typeof named === 'string' ? named : undefined });
  for (let attempt = 1; ; attempt++) {
    try {
      const { standing, standingBytes, former } =
        (attempt === 1 && justRead) || (await readImplicitRuns(gate.db, agent.tenantId, agent.keyId));
      if (standing?.key_held_until) return await work(runRef(agent, standing.run_id), []);
      if (typeof named === 'object')
        return await work(runRef(agent, (await runOf(gate, agent, named)).run_id), []);
      if (run_id) {
        await transact(gate, runRef(agent, run_id), { kind: 'start_run', agent });
        return await work(runRef(agent, run_id), []);
      }
      if (standing) {
        const ref = runRef(agent, standing.run_id);
        if (standingBytes <= LIMITS.implicitRunBytes) return await work(ref, former);
        former.unshift((await transact(gate, ref, { kind: 'roll_over', agent })).draft.run);
      }
      return await work(await openImplicitRun(gate, agent, former[0]), former);
    } catch (error) {
      // The implicit run has just closed, or another request has just opened the next.
      const raced = isGateError(error) && (error.code === 'already_exists' || error.code === 'run_ended');
      if (!raced || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** One that continues another is its child, so that rolling over gives back none of its quotas. */
async function openImplicitRun(gate: Gate, agent: Agent, last: RunState | undefined): Promise<RunRef> {
  const next = last?.continued_in ? runRef(agent, last.continued_in) : undefined;
  if (!last || !next || ((await readRun(gate.db, next))?.status ?? 'running') !== 'running') {
    const fresh = runRef(agent, newId('mcp'));
    await transact(gate, fresh, { kind: 'start_run', agent, implicit: true });
    return fresh;
  }
  await transact(gate, next, {
    kind: 'start_run',
    agent,
    implicit: true,
    ...continuing(last),
  });
  return next;
}

/** A run that has rolled over takes only what it has had before, and refuses the rest. */
export async function inFirstThatTakes(
  gate: Gate,
  former: RunState[],
  ref: RunRef,
  command: Command,
  twin?: TwinReading,
): Promise<Transacted> {
  for (const { run_id } of former) {
    try {
      return await transact(gate, { ...ref, runId: run_id }, command);
    } catch (error) {
      if (!isGateError(error) || error.code !== 'run_ended') throw error;
    }
  }
  return transact(gate, ref, command, twin);
}
