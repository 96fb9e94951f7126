import type { CallCode } from '@/lib/core/vocabulary';
import { heldStep } from '@/lib/domain/run/ballot';
import { type Draft, GATE } from '@/lib/domain/run/draft';
import { recheck } from '@/lib/domain/run/recheck';

const RENEWABLE: CallCode[] = [
  'tool_changed',
  'more_approvers_needed',
  'approver_ineligible',
  'signature_needed',
  'target_changed',
];

/** Whether a new request for the same call could pass where this one would not. A rollback's run has only one. */
export function isRenewable({ run }: Draft, code: CallCode): boolean {
  return RENEWABLE.includes(code) && !run.rollback_of;
}

/** Closes a request that is out of date while it still waits, so that it can be asked again with no vote on it. */
export function markStale(draft: Draft, { step_id }: { step_id: string }): string {
  const step = heldStep(draft, step_id);
  if (step.status !== 'pending') return step_id;
  const { refusal, facts } = recheck(draft, step);
  if (refusal && isRenewable(draft, refusal.code)) {
    const { code, reason } = refusal;
    draft.emit(GATE, 'call_stale', step_id, { code, reason_digest: draft.storeReason(reason), facts });
  }
  return step_id;
}
