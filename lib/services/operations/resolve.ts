import { parseInput } from '@/lib/core/parse-input';
import { Call, ResolveOperation } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { actOnOperation } from './find';

/** A person says whether a write whose outcome was lost took effect. */
export async function resolveOperation(
  gate: Gate,
  who: Staff,
  operationId: unknown,
  input: unknown,
): Promise<Call> {
  const person = authorisePerson(who, 'operate');
  const resolution = parseInput(ResolveOperation, input);
  return actOnOperation(gate, person, operationId, (step_id) => ({
    kind: 'resolve',
    person,
    step_id,
    ...resolution,
  }));
}
