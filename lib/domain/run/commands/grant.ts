import { GateError } from '@/lib/core/errors';
import { actorOf, authorise, type Person } from '@/lib/domain/permissions';
import { heldStep } from '@/lib/domain/run/ballot';
import { type Draft, GATE, personRef } from '@/lib/domain/run/draft';
import { underGrant, useGrant } from '@/lib/domain/run/grants';
import { recordFacts } from '@/lib/domain/run/judge';
import { recheck } from '@/lib/domain/run/recheck';

/** Closes a request that was waiting already, if a grant now covers it. It is then checked and sent like any other. */
export function applyGrant(draft: Draft, { step_id }: { step_id: string }): string {
  const step = heldStep(draft, step_id);
  const { approval_id, approvers_required, votes, valid_ms } = step.approval;
  if (step.status !== 'pending' || approvers_required > 1 || votes.length > 0) return step_id;
  if (step.approval.passkey) return step_id;
  const { judgement, refusal } = recheck(draft, step);
  const judged = refusal || judgement.lock?.holder ? judgement : underGrant(draft, judgement, step.key_id);
  if (!judged.grant) return step_id;
  const draw = draft.facts.draw();
  draft.emit(GATE, 'approval_granted', step_id, {
    approval_id,
    valid_until: draft.after(valid_ms),
    spot_check: draw < useGrant(draft, step_id, judged) || undefined,
    facts: { draw, ...recordFacts(draft, step.key_id, judged) },
  });
  return step_id;
}

/** Taking a permission away needs no more than the right to stop an agent. */
export function revokeGrant(draft: Draft, { person, step_id }: { person?: Person; step_id: string }): string {
  if (person) authorise(person, 'operate');
  const { gave } = draft.call(step_id);
  if (!gave) throw new GateError('not_found', 'There is no such grant.');
  if (!gave.revoked)
    draft.emit(person ? actorOf(person) : 'operator', 'grant_revoked', step_id, {
      grant_id: gave.grant_id,
      person: person && personRef(person),
    });
  return step_id;
}
