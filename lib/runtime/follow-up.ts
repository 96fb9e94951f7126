import { isGateError } from '@/lib/core/errors';
import { awaitsDispatch, isOperation } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from './gate';
import { proposeRollback } from './roll-back';
import { transact } from './transact';

const HARM = 'The gate observed harm after this operation.';

/** A call that waits for a lock looks again soon, and less often the longer it has waited. */
const LOOK_SOONER = `
  UPDATE steps SET due_at = least(due_at, $4::timestamptz + ($4::timestamptz - created_at) / 10)
  WHERE tenant_id = $1 AND run_id = $2 AND step_id = $3 AND status = 'approved'`;

export async function followUpStep(gate: Gate, ref: RunRef, step_id: string): Promise<void> {
  const { draft } = await transact(gate, ref, { kind: 'follow_up', step_id });
  const step = draft.step(step_id);
  if (step && awaitsDispatch(step) && step.code === 'resource_locked')
    await gate.db.pool.query(LOOK_SOONER, [ref.tenantId, ref.runId, step_id, new Date(gate.clock.now())]);
  if (isOperation(step) && step.undo) {
    await proposeRollback(gate, ref, step, { reason: HARM }).catch((error: unknown) => {
      // A refusal is on the operation's record, with its task.
      if (!isGateError(error) || error.code === 'unavailable') throw error;
    });
  }
}
