import { parseInput } from '@/lib/core/parse-input';
import { type Call, Reply } from '@/lib/core/wire';
import { isInherited } from '@/lib/domain/run/fork';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { answerCall } from './answer-call';

/** Withdraws a call that has not been sent. The answer says whether it was in time. */
export const cancelCall = service(
  'agent',
  async (gate, agent, runId: string, step: string): Promise<Call> => {
    const { draft } = await transact(gate, runRef(agent, runId), {
      kind: 'cancel_call',
      agent,
      step_id: stepId(step),
    });
    return answerCall(gate, draft, step);
  },
);

export const getCall = service(
  'agent',
  async (gate, agent, runId: string, step: string, wait: Wait): Promise<Call> => {
    const seen = await transact(gate, runRef(agent, runId), { kind: 'look', agent, step_id: stepId(step) });
    if (!isInherited(seen.draft.step(step), 'call')) seen.draft.call(step);
    return answerCall(gate, (await awaitStep(gate, agent, seen, wait)).draft, step);
  },
);

/** Answers an approver's question, and goes on waiting for the call. */
export const replyToApprover = service(
  'agent',
  async (gate, agent, runId: string, step: string, input: unknown, wait: Wait): Promise<Call> => {
    const command = { kind: 'reply_to_approver', agent, step_id: stepId(step) } as const;
    const seen = await transact(gate, runRef(agent, runId), { ...command, ...parseInput(Reply, input) });
    return answerCall(gate, (await awaitStep(gate, agent, seen, wait)).draft, step);
  },
);
