import { isGateError } from '@/lib/core/errors';
import type { Agent } from '@/lib/domain/permissions';
import type { StepRef } from '@/lib/domain/run/events';
import type { Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { findApproval, noSuchApproval } from '@/lib/services/approvals/load';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { type HandedCall, handOver } from './hand-over';

/** An MCP client asks after a call that it made earlier. */
export async function collectCall(
  gate: Gate,
  agent: Agent,
  ref: { approval_id: string } | StepRef,
  wait: Wait,
): Promise<HandedCall> {
  const look = ({ run_id, step_id }: StepRef) =>
    transact(gate, runRef(agent, run_id), { kind: 'look', agent, step_id: stepId(step_id) });
  if (!('approval_id' in ref)) return handOver(gate, agent, await look(ref), wait);

  const held = await findApproval(gate, agent, ref.approval_id);
  const seen = await look(held).catch((error: unknown) => {
    throw isGateError(error) && error.code === 'run_not_found' ? noSuchApproval() : error;
  });
  const { origin } = seen.draft.call(held.step_id);
  return handOver(gate, agent, origin ? await look({ ...held, step_id: origin.step_id }) : seen, wait);
}
