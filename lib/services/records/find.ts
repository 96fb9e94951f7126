import { parseInput } from '@/lib/core/parse-input';
import { FindRecord, type Recorded } from '@/lib/core/wire-records';
import type { Agent } from '@/lib/domain/permissions';
import type { RecordStep } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { answerRecord } from './answer';

export async function findRecord(gate: Gate, agent: Agent, runId: string, input: unknown): Promise<Recorded> {
  const sought = parseInput(FindRecord, input);
  const { draft, stepId } = await transact(gate, runRef(agent, runId), {
    kind: 'find_record',
    agent,
    ...sought,
  });
  if (stepId === undefined) return { run_id: runId, step_id: sought.step_id, status: 'absent' };
  return answerRecord(gate, draft, draft.step(stepId) as RecordStep);
}
