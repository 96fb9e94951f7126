import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { text } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';

export const LiftRejection = z.strictObject({ reason: text.optional() });

/** Lets the agent ask again for an action that was rejected in this run. */
export async function liftRejection(
  gate: Gate,
  who: Staff,
  runId: string,
  step: string,
  input: unknown = {},
) {
  const person = authorisePerson(who, 'decide');
  const command = {
    kind: 'lift_rejection',
    person,
    step_id: stepId(step),
    ...parseInput(LiftRejection, input),
  } as const;
  const lifted = await transact(gate, runRef(who, runId), command);
  return { run_id: runId, step_id: lifted.stepId };
}
