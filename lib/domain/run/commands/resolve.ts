import { GateError } from '@/lib/core/errors';
import { actorOf, authorise, type Person } from '@/lib/domain/permissions';
import { type Draft, personRef } from '@/lib/domain/run/draft';

interface Resolve {
  person: Person;
  step_id: string;
  outcome: 'applied' | 'not_applied';
  reason: string;
}

/** A person settles a write whose outcome was lost. */
export function resolveUnknown(draft: Draft, { person, step_id, outcome, reason }: Resolve): string {
  authorise(person, 'operate');
  const { status, dispatch } = draft.call(step_id);
  if (status !== 'unknown' || !dispatch) {
    throw new GateError('wrong_state', `Only an unknown outcome can be resolved, and this one is ${status}.`);
  }
  if (outcome === 'not_applied' && dispatch.lease_until > draft.ts) {
    const message = `The request may still be on its way until ${dispatch.lease_until}. Look again after that.`;
    throw new GateError('wrong_state', message, { in_flight_until: dispatch.lease_until });
  }
  const payload = { outcome, person: personRef(person), reason_digest: draft.store(reason) };
  draft.emit(actorOf(person), 'call_resolved', step_id, payload);
  return step_id;
}
