import type { Approval } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import { heldStep } from '@/lib/domain/run/ballot';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { findApproval } from './load';
import { presentApproval } from './present';

/** Opens a new request for a stale call, against the target and the policy as they are now. */
export async function askAgain(gate: Gate, who: Staff, approvalId: string): Promise<Approval> {
  const person = authorisePerson(who, 'decide');
  const { run_id, step_id } = await findApproval(gate, who, approvalId);
  const { draft, stepId = step_id } = await transact(gate, runRef(who, run_id), {
    kind: 'ask_again',
    person,
    step_id,
  });
  return presentApproval(gate, who, { run: draft.run, step: heldStep(draft, stepId) });
}
