import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { type Call, id, ResolveOperation } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { answerCall } from '@/lib/services/calls/answer';
import { maskCall } from '@/lib/services/masking/call';
import { runRef } from '@/lib/services/runs/ref';

/** A person says whether a write whose outcome was lost took effect. */
export async function resolveOperation(
  gate: Gate,
  who: Staff,
  operationId: string,
  input: unknown,
): Promise<Call> {
  const person = authorisePerson(who, 'operate');
  const resolution = parseInput(ResolveOperation, input);
  const operation_id = id.safeParse(operationId).data ?? '';
  const row = await gate.db.prisma.step.findFirst({ where: { tenant_id: who.tenantId, operation_id } });
  if (!row) throw new GateError('not_found', 'There is no such operation.');
  const { draft } = await transact(gate, runRef(who, row.run_id), {
    kind: 'resolve',
    person,
    step_id: row.step_id,
    ...resolution,
  });
  return maskCall(gate, who, draft.call(row.step_id), await answerCall(gate, draft, row.step_id));
}
