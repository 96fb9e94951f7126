import { Call } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { actOnOperation } from './find';

export async function lookForOutcome(gate: Gate, who: Staff, operationId: unknown): Promise<Call> {
  const person = authorisePerson(who, 'operate');
  return actOnOperation(gate, person, operationId, (step_id) => ({ kind: 'look_again', person, step_id }));
}
