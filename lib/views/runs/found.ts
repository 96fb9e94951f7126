import type { ApprovalStatus, CallStatus, RunStatus } from '@/lib/core/vocabulary';

export const FOUND_KINDS = ['request', 'tool', 'run', 'call'] as const;

/** One line of the command palette. A call's `id` is its run's. */
export interface Found {
  kind: (typeof FOUND_KINDS)[number];
  id: string;
  step_id?: string;
  title: string;
  line?: string;
  status?: ApprovalStatus | CallStatus | RunStatus;
}
