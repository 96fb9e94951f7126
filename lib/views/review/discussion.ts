import type { Approval } from '@/lib/core/wire';
import type { Person } from '@/lib/domain/permissions';
import type { ApprovalState } from '@/lib/domain/run/state';
import type { ShownRight } from './votes';

type Discussion = Pick<Approval, 'escalated' | 'escalate' | 'comments' | 'looking' | 'questions'>;

export interface CardDiscussion extends Discussion {
  reader?: string;
  /** The right under which the reader would vote, if it is not simply their own. */
  borrowed?: ShownRight;
  /** The agent has not picked up the last question, so no other can be asked. */
  unseen: boolean;
  /** Those who could still vote, if every one of them is away. */
  all_away: string[];
}

export function digestsOfDiscussion({
  comments = [],
  questions = [],
}: ApprovalState): (string | undefined)[] {
  return [
    ...comments.map(({ reason_digest }) => reason_digest),
    ...questions.flatMap(({ reason_digest, reply_digest }) => [reason_digest, reply_digest]),
  ];
}

/** What has happened round a request, short of votes. Someone who has voted is no longer looking. */
export function discussionOf(
  approval: ApprovalState,
  blobs: { get<Value>(digest?: string): Value | undefined },
  people: Map<string, Person>,
): Discussion {
  const {
    status,
    votes,
    escalated = [],
    escalate = [],
    comments = [],
    looking = [],
    questions = [],
  } = approval;
  const isOpen = status === 'pending';
  return {
    escalated,
    escalate: isOpen ? escalate : [],
    comments: comments.map(({ email, at, reason_digest, mentions = [] }) => ({
      by: email,
      at,
      text: blobs.get<string>(reason_digest),
      mentions: mentions.flatMap((id) => people.get(id)?.email ?? []),
    })),
    looking: looking
      .filter(({ user_id }) => isOpen && votes.every((vote) => vote.user_id !== user_id))
      .map(({ email, at }) => ({ by: email, at })),
    questions: questions.map(({ question_id, email, at, delivered_at, replied_at, ...digests }) => ({
      question_id,
      by: email,
      at,
      text: blobs.get<string>(digests.reason_digest),
      delivered_at,
      reply: blobs.get<string>(digests.reply_digest),
      replied_at,
    })),
  };
}
