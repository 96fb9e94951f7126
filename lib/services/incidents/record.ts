import { parseInput } from '@/lib/core/parse-input';
import { RecordIncident } from '@/lib/core/wire-incidents';
import { Recorded } from '@/lib/core/wire-records';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { addRecord } from '@/lib/services/records/add';

/** A part of an incident is a recorded step, so it is stored once, and replayed, like any other. */
export async function recordIncident(
  gate: Gate,
  agent: Agent,
  runId: string,
  input: unknown,
): Promise<Recorded> {
  const { step_id, part, content } = parseInput(RecordIncident, input);
  return addRecord(gate, agent, runId, { step_id, type: 'incident', name: part, input: content });
}
