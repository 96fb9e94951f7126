import { GateError } from '@/lib/core/errors';
import type { Decide } from '@/lib/core/wire';
import type { VoteSignature } from '@/lib/domain/passkeys/signed-vote';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { approve, castVote, checkVoter } from '@/lib/domain/run/ballot';
import type { Draft } from '@/lib/domain/run/draft';
import { endRun } from '@/lib/domain/run/end-run';
import type { HeldStep } from '@/lib/domain/run/state';
import { edit } from './edit';

interface Vote {
  person: Person;
  step_id: string;
  decision: Decide;
  /** It is one of several that were decided together. */
  batch_id?: string;
  /** The decision's `passkey`, with an enrolment that is known to be the gate's. */
  signed?: VoteSignature;
}

export function vote(draft: Draft, { person, step_id, decision, batch_id, signed }: Vote): string {
  const step = checkVoter(draft, person, step_id);
  if (decision.action_hash !== step.action_hash) {
    throw new GateError('action_mismatch', 'This is not the action that the request holds. Read it again.');
  }
  switch (decision.kind) {
    case 'approve':
      approve(draft, person, step, decision.reason, decision.grant, signed);
      return step_id;
    case 'reject':
      reject(draft, person, step, decision, batch_id);
      return step_id;
    case 'edit':
      return edit(draft, person, step, decision);
  }
}

function reject(
  draft: Draft,
  person: Person,
  step: HeldStep,
  decision: Decide & { kind: 'reject' },
  batch_id?: string,
): void {
  const then = decision.then ?? (draft.run.implicit ? 'replan' : step.approval.on_reject);
  const why = decision.reason ? `, saying: ${JSON.stringify(decision.reason)}` : '';
  const next = then === 'replan' ? 'Do not send it again: make another plan.' : 'The run has been stopped.';
  const reason_digest = draft.store(`${person.email} rejected this call${why}. It did not run. ${next}`);
  castVote(draft, person, step, 'reject', decision.reason);
  draft.emit(actorOf(person), 'call_rejected', step.step_id, {
    code: 'rejected_by_approver',
    reason_digest,
    then,
    batch_id,
  });
  if (then === 'terminate') endRun(draft, actorOf(person), 'terminated');
}
