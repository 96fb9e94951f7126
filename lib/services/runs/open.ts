import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { OpenRun } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { ownsRun } from '@/lib/domain/run/decide';
import { noSuchRun } from '@/lib/domain/run/draft';
import { readRun } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from './ref';

/** The same id again resumes the run. */
export async function openRun(gate: Gate, agent: Agent, input: unknown) {
  const { run_id = newId('run'), parent_run_id, ...given } = parseInput(OpenRun, input);
  if (parent_run_id) {
    const parent = await readRun(gate.db, runRef(agent, parent_run_id));
    if (!parent || !ownsRun(agent, parent)) throw noSuchRun(parent_run_id);
  }
  const brief = Object.keys(given).length > 0 ? given : undefined;
  const { draft } = await transact(gate, runRef(agent, run_id), {
    kind: 'start_run',
    agent,
    brief,
    parent_run_id,
  });
  return { run_id, status: draft.run.status };
}
