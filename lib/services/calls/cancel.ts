import type { Call } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerCall } from './answer';

/** Withdraws a call that has not been sent. The answer says whether it was in time. */
export async function cancelCall(gate: Gate, agent: Agent, runId: string, step: string): Promise<Call> {
  const { draft } = await transact(gate, runRef(agent, runId), {
    kind: 'cancel_call',
    agent,
    step_id: stepId(step),
  });
  return answerCall(gate, draft, step);
}
