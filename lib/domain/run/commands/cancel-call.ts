import { actorOf, type Agent } from '@/lib/domain/permissions';
import type { Draft } from '@/lib/domain/run/draft';

/** Withdraws a call that has not been sent. Any other stays as it is. */
export function cancelCall(draft: Draft, { agent, step_id }: { agent: Agent; step_id: string }): string {
  const step = draft.latest(step_id);
  if (step.status === 'pending' || step.status === 'approved') {
    const reason_digest = draft.store('The agent withdrew this call before it was sent.');
    draft.emit(actorOf(agent), 'call_cancelled', step.step_id, { code: 'cancelled_by_agent', reason_digest });
  }
  return step_id;
}
