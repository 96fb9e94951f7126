import type { Draft } from '@/lib/domain/run/draft';
import { recheckAndDispatch } from '@/lib/domain/run/recheck';
import { awaitsDispatch } from '@/lib/domain/run/state';

/** Moves on an approved call that the gate executes. Any node may try; one append wins. */
export function dispatchApproved(draft: Draft, { step_id }: { step_id: string }): string {
  const step = draft.step(step_id);
  if (step && awaitsDispatch(step)) recheckAndDispatch(draft, step);
  return step_id;
}
