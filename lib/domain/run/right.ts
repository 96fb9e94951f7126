import { cameLater } from '@/lib/domain/access';
import { type Ineligibility, ineligibility, isAmong, lendersOf, type Person } from '@/lib/domain/permissions';
import type { Right } from './events';
import type { ApprovalState } from './state';

export type Barred = Ineligibility | 'already_voted' | 'stand_in_voted' | 'lender_voted' | 'came_later';

/**
 * The right under which this person may vote on a request, or why they have none. A stand-in's vote uses up both
 * people, so no set of people has more votes with stand-ins than without.
 */
export function rightTo(
  person: Person,
  approval: ApprovalState,
  now: number,
  opened_at = approval.requested_at,
): Right | Barred {
  const { groups, votes, escalated = [] } = approval;
  const why = ineligibility(person, approval, now);
  if (why) return why;
  if (votes.some(({ user_id }) => user_id === person.userId)) return 'already_voted';
  const counted = votes.flatMap(({ user_id, right }) => [user_id, right?.stand_in_for?.user_id]);
  if (counted.includes(person.userId)) return 'stand_in_voted';

  const through = (held: string[]) => {
    const shared = groups.filter((group) => held.includes(group));
    return shared.every((group) => escalated.includes(group)) ? shared[0] : undefined;
  };
  if (isAmong(person, approval) && !cameLater(person, { groups, opened_at }))
    return { escalated_to: through(person.groups) };
  if (cameLater(person, { groups: [], opened_at })) return 'came_later';

  const lenders = lendersOf(person, approval, now).filter(
    ({ groups: held, granted_at: grantedAt, given_at }) =>
      !cameLater({ groups: held, grantedAt, signIn: { given_at } }, { groups, opened_at }),
  );
  const lender = lenders.find(({ user_id }) => !counted.includes(user_id));
  if (!lender) return lenders.length > 0 ? 'lender_voted' : 'came_later';
  const { user_id, email } = lender;
  return { stand_in_for: { user_id, email }, escalated_to: through(lender.groups) };
}

/** Whether it is other than the person's own place in the policy's `groups`. */
export const isBorrowed = ({ stand_in_for, escalated_to }: Right) =>
  stand_in_for !== undefined || escalated_to !== undefined;
