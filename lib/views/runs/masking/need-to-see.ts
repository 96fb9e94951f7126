import { can, ineligibility, type Staff } from '@/lib/domain/permissions';
import { rightTo } from '@/lib/domain/run/right';
import type { StepState } from '@/lib/domain/run/state';

/**
 * Whether an approver is asked for their word on this step, or gave it. `groups` are those of its tool's approval
 * policy, which a spot check has no copy of.
 */
export function needsToSee(who: Staff, step: StepState, now: number, groups: string[] = []): boolean {
  if (who.kind !== 'person' || !can(who, 'decide')) return false;
  if (step.kind !== 'call') {
    if (step.kind !== 'question') return false;
    const mayAnswer =
      step.status === 'pending' && !(step.answerers && ineligibility(who, step.answerers, now));
    return mayAnswer || step.answered_by === who.email;
  }
  const { approval } = step;
  if (!approval) return step.spot_check === 'open' && ineligibility(who, { groups }) === undefined;
  if (approval.votes.some(({ user_id }) => user_id === who.userId)) return true;
  const isOpen = approval.status === 'pending' && now < Date.parse(approval.expires_at);
  return isOpen && typeof rightTo(who, approval, now) !== 'string';
}
