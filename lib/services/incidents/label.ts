import { parseInput } from '@/lib/core/parse-input';
import { LabelIncident } from '@/lib/core/wire-incidents';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';

export async function setIncidentLabel(gate: Gate, who: Staff, runId: unknown, input: unknown) {
  const person = authorisePerson(who, 'operate');
  const label = parseInput(LabelIncident, input);
  const { draft } = await transact(gate, runRef(who, runId), { kind: 'label_incident', person, ...label });
  return { run_id: draft.runId, label: draft.run.incident?.label };
}
