import { GateError } from '@/lib/core/errors';
import { id } from '@/lib/core/wire';
import { type Agent, authorise, can, type Principal, type Staff } from '@/lib/domain/permissions';
import { ownsRun } from '@/lib/domain/run/decide';
import { noSuchRun } from '@/lib/domain/run/draft';
import type { RunState } from '@/lib/domain/run/state';
import { readRun, type RunRef } from '@/lib/log/read';
import { refuseRemoved } from '@/lib/log/removal/removed-runs';
import { maySeeRun } from '@/lib/queries/runs/runs';
import type { Gate } from '@/lib/runtime/gate';

/** A run in the asker's own tenant. An id that no run could have is not found, like any other. */
export function runRef(who: Principal, runId: unknown): RunRef {
  const parsed = id.safeParse(runId);
  if (!parsed.success) throw noSuchRun(String(runId).slice(0, 128));
  return { tenantId: who.tenantId, runId: parsed.data };
}

export function stepId(value: unknown): string {
  const parsed = id.safeParse(value);
  if (!parsed.success) throw new GateError('step_not_found', 'The run has no such step.');
  return parsed.data;
}

/** The run, if this person may see it. One that they may not see is not found. */
export async function authoriseRun(
  gate: Gate,
  who: Staff,
  runId: unknown,
): Promise<{ ref: RunRef; run: RunState }> {
  authorise(who, 'read_runs');
  const ref = runRef(who, runId);
  const run = await readRun(gate.db, ref);
  if (!run) await refuseRemoved(gate.db, ref);
  if (run && can(who, 'read_all_runs')) return { ref, run };
  if (!run || !(await maySeeRun(gate.db, who, ref.runId))) throw noSuchRun(ref.runId);
  return { ref, run };
}

/** The run, if it is this agent's. Another's is not found. */
export async function ownRun(gate: Gate, agent: Agent, runId: string) {
  const ref = runRef(agent, runId);
  const run = await readRun(gate.db, ref);
  if (!run) await refuseRemoved(gate.db, ref);
  if (!run || !ownsRun(agent, run)) throw noSuchRun(runId);
  return { ref, run };
}
