import { isGateError } from '@/lib/core/errors';
import { isOperation } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from './gate';
import { proposeRollback } from './roll-back';
import { transact } from './transact';

const HARM = 'The gate observed harm after this operation.';

export async function followUpStep(gate: Gate, ref: RunRef, step_id: string): Promise<void> {
  const { draft } = await transact(gate, ref, { kind: 'follow_up', step_id });
  const step = draft.step(step_id);
  if (isOperation(step) && step.undo) {
    await proposeRollback(gate, ref, step, { reason: HARM }).catch((error: unknown) => {
      // A refusal is on the operation's record, with its task.
      if (!isGateError(error) || error.code === 'unavailable') throw error;
    });
  }
}
