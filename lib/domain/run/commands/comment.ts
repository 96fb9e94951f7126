import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { actorOf, authorise, type Person } from '@/lib/domain/permissions';
import { closed, heldStep } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { mentionedIn } from '@/lib/domain/run/mentions';

interface OnRequest {
  person: Person;
  step_id: string;
}

/** A comment is for people. The agent is never told of it, and it may follow the decision. */
export function addComment(draft: Draft, { person, step_id, text }: OnRequest & { text: string }): string {
  authorise(person, 'read_approvals');
  const { comments = [] } = heldStep(draft, step_id).approval;
  const last = comments.at(-1);
  const isRepeat = last?.user_id === person.userId && last.reason_digest === draft.digest(text);
  if (isRepeat) return step_id;
  if (comments.length >= LIMITS.requestComments)
    throw new GateError('wrong_state', `A request has at most ${LIMITS.requestComments} comments.`);
  const mentions = mentionedIn(text, [...draft.facts.authority.people.values()]).map(({ userId }) => userId);
  draft.emit(actorOf(person), 'comment_added', step_id, {
    person: personRef(person),
    reason_digest: draft.store(text),
    mentions: mentions.length > 0 ? mentions : undefined,
  });
  return step_id;
}

/** It tells colleagues, and stops none of them from deciding. */
export function setLooking(
  draft: Draft,
  { person, step_id, looking }: OnRequest & { looking: boolean },
): string {
  authorise(person, 'read_approvals');
  const { approval } = heldStep(draft, step_id);
  if (looking && approval.status !== 'pending') throw closed(approval);
  if (looking !== (approval.looking ?? []).some(({ user_id }) => user_id === person.userId))
    draft.emit(actorOf(person), 'looking_changed', step_id, { person: personRef(person), looking });
  return step_id;
}
