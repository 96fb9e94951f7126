import { parseInput } from '@/lib/core/parse-input';
import { AddRecord, type Recorded } from '@/lib/core/wire-records';
import type { Agent } from '@/lib/domain/permissions';
import type { RecordStep } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { answerRecord } from './answer';

/** Answers with what the step holds, which is the first thing that was recorded under its id. */
export async function addRecord(gate: Gate, agent: Agent, runId: string, input: unknown): Promise<Recorded> {
  const record = parseInput(AddRecord, input);
  const { draft } = await transact(gate, runRef(agent, runId), { kind: 'add_record', agent, ...record });
  return answerRecord(gate, draft, draft.step(record.step_id) as RecordStep);
}
