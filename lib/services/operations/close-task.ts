import { parseInput } from '@/lib/core/parse-input';
import { Call, CloseTask } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { actOnOperation } from './find';

export async function closeOperationTask(
  gate: Gate,
  who: Staff,
  operationId: unknown,
  input: unknown,
): Promise<Call> {
  const person = authorisePerson(who, 'operate');
  const { reason } = parseInput(CloseTask, input);
  return actOnOperation(gate, person, operationId, (step_id) => ({
    kind: 'close_task',
    person,
    step_id,
    reason,
  }));
}
