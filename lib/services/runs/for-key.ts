import { isGateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { OpenRun } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { readImplicitRun, type RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from './ref';

const MAX_ATTEMPTS = 5;

/**
 * Does `work` in the run that takes an MCP request: the one that it names, or else its key's implicit run.
 * A key that is held gets the run that holds it either way, so that what it tries is blocked on the record.
 */
export async function inRunForKey<Value>(
  gate: Gate,
  agent: Agent,
  named: string | undefined,
  work: (ref: RunRef) => Promise<Value>,
): Promise<Value> {
  const { run_id } = parseInput(OpenRun, { run_id: named });
  for (let attempt = 1; ; attempt++) {
    try {
      const standing = await readImplicitRun(gate.db, agent.tenantId, agent.keyId);
      if (standing && (!run_id || standing.key_held_until)) return await work(runRef(agent, standing.run_id));
      const ref = runRef(agent, run_id ?? newId('mcp'));
      await transact(gate, ref, { kind: 'start_run', agent, implicit: run_id ? undefined : true });
      return await work(ref);
    } catch (error) {
      // The implicit run has just closed, or another request has just opened the next.
      const raced = isGateError(error) && (error.code === 'already_exists' || error.code === 'run_ended');
      if (!raced || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
