import type { CallCode } from '@/lib/core/vocabulary';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { RunEvent } from '@/lib/domain/run/events';
import { shownRight, type ShownRight } from '@/lib/views/review/votes';

/** Names one sentence of the console's catalogue. */
function keyOf(event: RunEvent) {
  switch (event.event_type) {
    case 'run_finished':
      return `run_finished.${event.payload.status}` as const;
    case 'run_rated':
      return `run_rated.${event.payload.verdict}` as const;
    case 'tool_call':
      if (event.payload.replaces && event.payload.policy_decision !== 'deny') return 'tool_call.replacement';
      if (event.payload.dispatch)
        return runByAgent(event.payload.executor) ? 'tool_call.claimed' : 'tool_call.sent';
      return `tool_call.${event.payload.policy_decision}` as const;
    case 'approval_vote':
      return `approval_vote.${event.payload.kind}` as const;
    case 'looking_changed':
      return event.payload.looking ? 'looking_changed.on' : 'looking_changed.off';
    case 'approval_granted':
      return event.payload.facts ? 'freed_by_grant' : 'approval_granted';
    case 'call_rejected':
      return `call_rejected.${event.payload.then}` as const;
    case 'call_dispatched':
      return event.actor.startsWith('agent:') ? 'call_dispatched.claimed' : 'call_dispatched.sent';
    case 'call_outcome':
      return `call_outcome.${event.payload.status}` as const;
    case 'late_answer':
      return event.payload.contradicts ? 'late_answer.contradicts' : 'late_answer.kept';
    case 'call_resolved':
      return `call_resolved.${event.payload.outcome}` as const;
    case 'reconcile_attempted':
      if (event.payload.resend) return 'reconcile_attempted.resent';
      return event.payload.next_at ? 'reconcile_attempted.unclear' : 'reconcile_attempted.given_up';
    case 'call_reconciled':
      if (event.actor.startsWith('agent:')) return 'found_in_transcript';
      return `call_reconciled.${event.payload.status === 'failed' ? 'not_applied' : event.payload.by}` as const;
    case 'observation_concluded':
      return `observation_concluded.${event.payload.verdict}` as const;
    case 'spot_check_reviewed':
      return `spot_check_reviewed.${event.payload.verdict}` as const;
    case 'step_recorded':
      return `step_recorded.${event.payload.type}` as const;
    case 'question_asked':
      return event.payload.for_step ? 'server_asked' : 'question_asked';
    case 'question_closed':
      return `question_closed.${event.payload.status}` as const;
    default:
      return event.event_type;
  }
}

export interface Sentence {
  key: ReturnType<typeof keyOf>;
  /** The actor's name, without its kind. */
  who: string;
  tool: string;
  approvers: number;
  groups?: string;
  right?: ShownRight;
  /** What follows the sentence: why the call stopped, and the words that were given for it. */
  code?: CallCode;
  http_status?: number;
  reason_digest?: string;
}

export function sentenceOf(event: RunEvent): Sentence {
  const { tool, approvers_required, code, http_status, reason_digest } = event.payload as Partial<
    Sentence & { approvers_required: number }
  >;
  // A rejection's own vote has already said who rejected, and why.
  const words = event.event_type === 'agent_replied' ? event.payload.reply_digest : reason_digest;
  const cause = event.event_type === 'call_rejected' ? {} : { code, reason_digest: words };
  const who = event.actor.replace(/^(agent|user):/, '');
  return {
    key: keyOf(event),
    who,
    tool: tool ?? '',
    approvers: approvers_required ?? 0,
    http_status,
    groups: event.event_type === 'approval_escalated' ? event.payload.groups.join(', ') : undefined,
    right: event.event_type === 'approval_vote' ? shownRight(event.payload.right) : undefined,
    ...cause,
  };
}
