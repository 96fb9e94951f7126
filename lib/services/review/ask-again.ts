import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { type Approval, text } from '@/lib/core/wire';
import { checkEligible, heldStep } from '@/lib/domain/run/ballot';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { presentApproval } from './get-approval';
import { loadApproval } from './load-approval';

/** Opens a new request for a call that is stale or would be, against the target and the policy as they are now. */
export const askAgain = service(
  { person: 'decide' },
  async (gate, person, approvalId: string): Promise<Approval> => {
    const { run, step } = await loadApproval(gate, person, approvalId);
    const [{ run_id }, { step_id }] = [run, step];
    checkEligible(person, step.approval, gate.clock.now());
    if (step.status === 'pending')
      await transact(gate, runRef(person, run_id), { kind: 'mark_stale', step_id });
    const { draft, stepId = step_id } = await transact(gate, runRef(person, run_id), {
      kind: 'ask_again',
      person,
      step_id,
    });
    return presentApproval(gate, person, { run: draft.run, step: heldStep(draft, stepId) });
  },
);

export const LiftRejection = z.strictObject({ reason: text.optional() });

/** Lets the agent ask again for an action that was rejected in this run. */
export const liftRejection = service(
  { person: 'decide' },
  async (gate, person, runId: string, step: string, input: unknown = {}) => {
    const command = {
      kind: 'lift_rejection',
      person,
      step_id: stepId(step),
      ...parseInput(LiftRejection, input),
    } as const;
    const lifted = await transact(gate, runRef(person, runId), command);
    return { run_id: runId, step_id: lifted.stepId };
  },
);
