import type { CallStatus } from '@/lib/core/vocabulary';
import type { RunEvent } from '@/lib/domain/run/events';

/** A call as the log tells it, with its replacement if it was edited. */
export interface LoggedCall {
  status: CallStatus;
  approvalIds: string[];
  votes: { approvalId: string; by: string; kind: string }[];
  /** The requests for approval that were closed, once for each closing. */
  closings: string[];
  operationId?: string;
  /** Whether policy or people had let it run by the time of its dispatch. */
  permitted: boolean;
  leases: { id: string; untilMs: number }[];
}

const VERDICTS = {
  allow: 'approved',
  require_approval: 'pending',
  deny: 'blocked',
  repeat_rejection: 'rejected',
} as const;

const ENDINGS: Partial<Record<RunEvent['event_type'], CallStatus>> = {
  approval_granted: 'approved',
  call_rejected: 'rejected',
  call_expired: 'expired',
  call_cancelled: 'cancelled',
  call_blocked: 'blocked',
  call_stale: 'stale',
};

/** A run's calls, by the step that the agent sent. It shares no code with the gate's own fold, which it checks. */
export function loggedCalls(events: RunEvent[]): Map<string, LoggedCall> {
  const calls = new Map<string, LoggedCall>();
  const origins = new Map<string, string>();
  for (const event of events) {
    if (event.step_id === null) continue;
    if (event.event_type === 'tool_call')
      origins.set(event.step_id, event.payload.origin?.step_id ?? event.step_id);
    const origin = origins.get(event.step_id) ?? event.step_id;
    const fresh = {
      status: 'pending',
      approvalIds: [],
      votes: [],
      closings: [],
      permitted: false,
      leases: [],
    };
    const call = calls.get(origin) ?? (fresh as LoggedCall);
    calls.set(origin, call);
    apply(call, event);
  }
  return calls;
}

function apply(call: LoggedCall, { event_type: type, payload }: RunEvent): void {
  function lease({ lease_id, lease_until }: { lease_id: string; lease_until: string }) {
    call.leases.push({ id: lease_id, untilMs: Date.parse(lease_until) });
  }
  if (type === 'tool_call') call.status = VERDICTS[payload.policy_decision];
  const dispatch = type === 'tool_call' ? payload.dispatch : type === 'call_dispatched' && payload;
  if (dispatch) {
    call.permitted = call.status === 'approved';
    call.status = 'executing';
    call.operationId = dispatch.operation_id;
    lease(dispatch);
  }
  if (type === 'reconcile_attempted' && payload.resend) lease(payload.resend);
  if (type === 'approval_requested') call.approvalIds.push(payload.approval_id);
  if (type === 'approval_vote')
    call.votes.push({ approvalId: payload.approval_id, by: payload.person.email, kind: payload.kind });
  if (type === 'approval_granted' || type === 'call_rejected' || type === 'call_edited')
    call.closings.push(call.approvalIds.at(-1) ?? '');
  if (type === 'call_outcome' || type === 'call_reconciled') call.status = payload.status;
  call.status = ENDINGS[type] ?? call.status;
}
