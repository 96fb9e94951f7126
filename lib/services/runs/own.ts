import type { Agent } from '@/lib/domain/permissions';
import { ownsRun } from '@/lib/domain/run/decide';
import { noSuchRun } from '@/lib/domain/run/draft';
import { readRun } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { runRef } from './ref';

/** The run, if it is this agent's. Another's is not found. */
export async function ownRun(gate: Gate, agent: Agent, runId: string) {
  const ref = runRef(agent, runId);
  const run = await readRun(gate.db, ref);
  if (!run || !ownsRun(agent, run)) throw noSuchRun(runId);
  return { ref, run };
}
