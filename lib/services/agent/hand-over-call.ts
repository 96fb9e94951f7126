import { isGateError } from '@/lib/core/errors';
import type { Call } from '@/lib/core/wire';
import { fitted } from '@/lib/domain/coding/account';
import type { ExecutorKind } from '@/lib/domain/executors/kinds';
import type { Agent } from '@/lib/domain/permissions';
import type { StepRef } from '@/lib/domain/run/events';
import { tracksDelivery } from '@/lib/domain/run/merge';
import { OPEN_STATUSES } from '@/lib/domain/run/state';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { transact, type Transacted } from '@/lib/runtime/transact';
import { findApproval, noSuchApproval } from '@/lib/services/review/load-approval';
import { runRef, stepId } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { answerWithText } from './answer-call';

export type HandedCall = Call & {
  executor?: ExecutorKind;
  /** The result's JSON text, which has its numbers as the target wrote them. */
  resultJson?: string;
  /** How a request to run the tool came to this call. One that only asks after the call has none. */
  request?: 'new' | 'resent' | 'merged';
  /** Where a person answers what its server has asked. */
  question_url?: string;
};

/** Waits for a call on behalf of an MCP client, and records that its outcome was handed over unless the client has gone. */
export async function handOver(gate: Gate, agent: Agent, first: Transacted, wait: Wait): Promise<HandedCall> {
  const step_id = first.stepId as string;
  const { draft } = await awaitStep(gate, agent, first, wait);
  const step = draft.latest(step_id);
  // A coding agent gives up on a request when its user interrupts it, and then nobody should be asked.
  if (draft.run.conversation && step.status === 'pending' && wait.signal?.aborted)
    await transact(gate, runRef(agent, draft.runId), { kind: 'cancel_call', agent, step_id });
  const call = { ...(await answerWithText(gate, draft, step_id, [first.draft])), executor: step.executor };
  if (draft.run.open.some(({ for_step }) => for_step === step.step_id))
    return { ...call, question_url: `${gate.publicUrl}/questions` };
  if (OPEN_STATUSES.includes(step.status) || !tracksDelivery(step) || wait.signal?.aborted) return call;
  if (step.delivered_at) return { ...call, repeated: true };

  const delivered = await transact(gate, runRef(agent, draft.runId), { kind: 'deliver', agent, step_id });
  const wasFirst = delivered.draft.events.some((event) => event.event_type === 'outcome_delivered');
  return wasFirst ? call : { ...call, repeated: true };
}

export type AwaitedCall = ({ approval_id: string } | StepRef) & { answer?: string };

/** An MCP client asks after a call that it made earlier, and may answer an approver's question about it. */
export const collectCall = service(
  'agent',
  async (gate, agent, ref: AwaitedCall, wait: Wait): Promise<HandedCall> => {
    const text = fitted(ref.answer);
    const doing = text ? ({ kind: 'reply_to_approver', text } as const) : ({ kind: 'look' } as const);
    const look = ({ run_id, step_id }: StepRef) =>
      transact(gate, runRef(agent, run_id), { ...doing, agent, step_id: stepId(step_id) });
    if (!('approval_id' in ref)) return handOver(gate, agent, await look(ref), wait);

    const held = await findApproval(gate, agent, ref.approval_id);
    const seen = await look(held).catch((error: unknown) => {
      throw isGateError(error) && error.code === 'run_not_found' ? noSuchApproval() : error;
    });
    const { origin } = seen.draft.call(held.step_id);
    return handOver(gate, agent, origin ? await look({ ...held, step_id: origin.step_id }) : seen, wait);
  },
);
