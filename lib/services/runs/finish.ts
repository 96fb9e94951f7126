import { parseInput } from '@/lib/core/parse-input';
import { FinishRun } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from './ref';

export async function finishRun(gate: Gate, agent: Agent, runId: string, input: unknown) {
  const { draft } = await transact(gate, runRef(agent, runId), {
    kind: 'finish_run',
    agent,
    ...parseInput(FinishRun, input),
  });
  return { run_id: runId, status: draft.run.status };
}
