import { parseInput } from '@/lib/core/parse-input';
import { Call, RollBackOperation } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import { ROLLBACK_STEP } from '@/lib/domain/run/rollback';
import type { Gate } from '@/lib/runtime/gate';
import { proposeRollback } from '@/lib/runtime/roll-back';
import { transact } from '@/lib/runtime/transact';
import { answerCall } from '@/lib/services/calls/answer';
import { maskCall } from '@/lib/services/masking/call';
import { findOperation } from './find';

/** Answers with the compensating call, which passes the gates like any other. */
export async function rollBackOperation(
  gate: Gate,
  who: Staff,
  operationId: unknown,
  input: unknown,
): Promise<Call> {
  const person = authorisePerson(who, 'operate');
  const request = parseInput(RollBackOperation, input);
  const { ref, step } = await findOperation(gate, who, operationId);
  const own = await proposeRollback(gate, ref, step, { person, ...request });
  const { draft } = await transact(gate, own, { kind: 'look', step_id: ROLLBACK_STEP });
  return maskCall(gate, who, draft.latest(ROLLBACK_STEP), await answerCall(gate, draft, ROLLBACK_STEP));
}
