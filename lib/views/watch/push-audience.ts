import { isDuring } from '@/lib/domain/access';
import { ineligibility, type Person } from '@/lib/domain/permissions';
import type { Draft } from '@/lib/domain/run/draft';
import { rightTo } from '@/lib/domain/run/right';
import { hasApproval, type StepState } from '@/lib/domain/run/state';

/** The ids of those whose devices hear of a notice: whoever it names, or whoever can act on it. */
export function audienceOf(
  { facts: { authority, now } }: Draft,
  step: StepState,
  { type, mentioned }: { type: string; mentioned?: string[] },
): string[] {
  const among = (hears: (person: Person) => boolean | undefined) =>
    [...authority.people.values()].filter(hears).map(({ userId }) => userId);
  const isRelieved = ({ away }: Person) => away?.standInId !== undefined && isDuring(away, now);
  if (type === 'approval.mentioned') return among(({ email }) => mentioned?.includes(email));
  if (step.kind === 'question')
    return among(
      (person) => !isRelieved(person) && !ineligibility(person, step.answerers ?? { groups: [] }, now),
    );
  if (!hasApproval(step) || (type !== 'approval.requested' && type !== 'approval.escalated')) return [];
  return among((person) => !isRelieved(person) && typeof rightTo(person, step.approval, now) !== 'string');
}
