import type { CallStatus } from '@/lib/core/vocabulary';
import type { RunEvent } from '@/lib/domain/run/events';

/** A call as the log tells it, with its replacement if it was edited. */
export interface LoggedCall {
  status: CallStatus;
  approvalIds: string[];
  votes: { approvalId: string; by: string; kind: string; atMs: number }[];
  requestedMs?: number;
  /** The grant that was given on it, and the one that freed it. */
  gave?: { id: string; atMs: number; revoked?: true };
  used?: { id: string; use: number; atMs: number };
  /** The requests for approval that were closed, once for each closing. */
  closings: string[];
  operationId?: string;
  dispatchedMs?: number;
  /** The gate has a way to look into it, should it be unknown. */
  reconciles?: true;
  reconciled?: true;
  /** Whether policy or people had let it run by the time of its dispatch. */
  permitted: boolean;
  leases: { id: string; untilMs: number }[];
}

export const OPEN: CallStatus[] = ['pending', 'approved', 'executing', 'unknown'];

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

function apply(call: LoggedCall, { event_type: type, payload, ts }: RunEvent): void {
  const atMs = Date.parse(ts);
  function lease({ lease_id, lease_until }: { lease_id: string; lease_until: string }) {
    call.leases.push({ id: lease_id, untilMs: Date.parse(lease_until) });
  }
  if (type === 'tool_call') call.status = VERDICTS[payload.policy_decision];
  const dispatch = type === 'tool_call' ? payload.dispatch : type === 'call_dispatched' && payload;
  if (dispatch) {
    call.permitted = call.status === 'approved';
    call.status = 'executing';
    call.operationId = dispatch.operation_id;
    call.dispatchedMs = atMs;
    call.reconciles = dispatch.reconciles;
    lease(dispatch);
  }
  if (type === 'reconcile_attempted' && payload.resend) lease(payload.resend);
  if (type === 'approval_requested') {
    call.approvalIds.push(payload.approval_id);
    call.requestedMs ??= atMs;
  }
  const grant = (type === 'tool_call' || type === 'approval_granted') && payload.facts?.grant;
  if (grant) call.used = { id: grant.grant_id, use: grant.use, atMs };
  if (type === 'grant_given') call.gave = { id: payload.grant_id, atMs };
  if (type === 'grant_revoked' && call.gave) call.gave.revoked = true;
  if (type === 'approval_vote')
    call.votes.push({ approvalId: payload.approval_id, by: payload.person.email, kind: payload.kind, atMs });
  if (type === 'approval_granted' || type === 'call_rejected' || type === 'call_edited')
    call.closings.push(call.approvalIds.at(-1) ?? '');
  if (type === 'call_outcome' || type === 'call_reconciled') call.status = payload.status;
  if (type === 'call_reconciled') call.reconciled = true;
  call.status = ENDINGS[type] ?? call.status;
}
