import { parseInput } from '@/lib/core/parse-input';
import { type Approval, Decide } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import { heldStep } from '@/lib/domain/run/ballot';
import { lowerIfEarned } from '@/lib/runtime/autonomy';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { findApproval } from './load';
import { presentApproval } from './present';

/** Answers with the request, or for an edit with its replacement. */
export async function decideApproval(
  gate: Gate,
  who: Staff,
  approvalId: string,
  input: unknown,
): Promise<Approval> {
  const person = authorisePerson(who, 'decide');
  const decision = parseInput(Decide, input);
  const { run_id, step_id } = await findApproval(gate, who, approvalId);
  const { draft, stepId = step_id } = await transact(gate, runRef(who, run_id), {
    kind: 'vote',
    person,
    step_id,
    decision,
  });
  const step = heldStep(draft, stepId);
  if (decision.kind === 'reject') await lowerIfEarned(gate, who.tenantId, { ...draft.run, tool: step.tool });
  return presentApproval(gate, who, { run: draft.run, step });
}
