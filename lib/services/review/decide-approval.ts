import { parseInput } from '@/lib/core/parse-input';
import { type Approval, Decide } from '@/lib/core/wire';
import { heldStep } from '@/lib/domain/run/ballot';
import { lowerIfEarned } from '@/lib/runtime/autonomy';
import { transact } from '@/lib/runtime/transact';
import { withEnrolment } from '@/lib/services/people/passkeys/signing';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { presentApproval } from './get-approval';
import { freeWaiting } from './grants';
import { findApproval } from './load-approval';

/** Answers with the request, or for an edit with its replacement. */
export const decideApproval = service(
  { person: 'decide' },
  async (gate, person, approvalId: string, input: unknown, batch_id?: string): Promise<Approval> => {
    const decision = parseInput(Decide, input);
    const { run_id, step_id } = await findApproval(gate, person, approvalId);
    const assertion = decision.kind === 'approve' ? decision.passkey : undefined;
    const signed = assertion && (await withEnrolment(gate, person, assertion));
    const { draft, stepId = step_id } = await transact(gate, runRef(person, run_id), {
      kind: 'vote',
      person,
      step_id,
      decision,
      batch_id,
      signed,
    });
    const step = heldStep(draft, stepId);
    if (step.gave) await freeWaiting(gate, person.tenantId, draft.run, step.tool, step.gave.this_run);
    // A batch lowers once, when it is whole.
    if (decision.kind === 'reject' && !batch_id)
      await lowerIfEarned(gate, person.tenantId, { ...draft.run, tool: step.tool });
    return presentApproval(gate, person, { run: draft.run, step });
  },
);
