import { union } from 'es-toolkit';
import type { ApprovalStatus, RiskLevel } from '@/lib/core/vocabulary';
import { isDuring } from '@/lib/domain/access';
import type { Person } from '@/lib/domain/permissions';
import type { Draft } from '@/lib/domain/run/draft';
import type { RunEvent, RunEventType } from '@/lib/domain/run/events';
import { hasApproval, type HeldStep } from '@/lib/domain/run/state';
import type { AlertKind } from '@/lib/domain/watch/alert-kinds';
import { audienceOf } from './push-audience';

/**
 * What a channel is told. It holds names that an admin chose, people's addresses, ids, and times, and nothing that an agent wrote: so no
 * agent can mention anyone or make a link, and no sensitive field leaves the gate.
 */
export interface Notice {
  type:
    | 'approval.requested'
    | 'approval.escalated'
    | 'approval.mentioned'
    | 'approval.voted'
    | 'approval.closed'
    | 'approval.erased'
    | 'question.asked'
    | 'alert.fired'
    | 'alert.resolved'
    | 'alert.withdrawn'
    | 'test';
  /** Where it opens, in the console. */
  path: string;
  agent?: string;
  environment?: string;
  tool?: string;
  risk_level?: RiskLevel;
  approval_id?: string;
  approvers_required?: number;
  expires_at?: string;
  escalated_to?: string[];
  /** The addresses of those whom a comment mentions, and of their stand-ins. */
  mentioned?: string[];
  /** Who commented, or cast the last vote. */
  by?: string;
  /** How the request ended, and where its call stood then. */
  status?: Exclude<ApprovalStatus, 'pending'>;
  call_status?: HeldStep['status'];
  alert_id?: string;
  alert?: AlertKind;
}

/** `people` are the ids of those whose devices get it. */
export type Addressed = Notice & { groups: string[]; people?: string[] };

/** What people are to hear of a decision, with the groups that each notice is for. */
export function noticesOf(draft: Draft): Addressed[] {
  const { agent, environment } = draft.run;
  return draft.events.flatMap((event) => {
    const step = draft.view.steps.get(event.step_id ?? '');
    if (step?.kind === 'question' && event.event_type === 'question_asked')
      return {
        type: 'question.asked',
        path: '/questions',
        agent,
        environment,
        expires_at: step.expires_at,
        groups: step.answerers?.groups ?? [],
        people: audienceOf(draft, step, { type: 'question.asked' }),
      };
    const news = hasApproval(step) && newsOf(draft, event, step);
    if (!news) return [];
    const { approval_id, approvers_required, expires_at, groups, escalated = [] } = step.approval;
    return {
      path: `/approvals/${approval_id}`,
      agent,
      environment,
      tool: step.tool,
      risk_level: step.risk_level,
      approval_id,
      approvers_required,
      expires_at,
      ...news,
      groups: union(union(groups, escalated), news.groups ?? []),
      people: audienceOf(draft, step, news),
    };
  });
}

function newsOf(
  { facts, ts }: Draft,
  event: RunEvent,
  { approval, status: call_status }: HeldStep,
): (Pick<Notice, 'type'> & Partial<Addressed>) | false {
  const { status, closed_at, votes } = approval;
  switch (event.event_type) {
    case 'approval_requested':
      return status === 'pending' && { type: 'approval.requested' };
    case 'approval_escalated':
      return status === 'pending' && { type: 'approval.escalated', escalated_to: event.payload.groups };
    case 'approval_vote':
      return status === 'pending' && { type: 'approval.voted' };
    case 'comment_added': {
      const { mentions = [], person } = event.payload;
      const told = withStandIns(facts.authority.people, mentions, facts.now);
      const [mentioned, groups] = [told.map(({ email }) => email), told.flatMap((one) => one.groups)];
      return told.length > 0 && { type: 'approval.mentioned', by: person.email, mentioned, groups };
    }
    default: {
      if (status === 'pending' || closed_at !== ts || !CLOSING[status].includes(event.event_type))
        return false;
      const isDecided = status !== 'expired' && status !== 'cancelled';
      return {
        type: 'approval.closed',
        status,
        call_status,
        by: isDecided ? votes.at(-1)?.email : undefined,
      };
    }
  }
}

const CLOSING: Record<Exclude<ApprovalStatus, 'pending'>, RunEventType[]> = {
  approved: ['approval_granted'],
  rejected: ['call_rejected'],
  edited: ['call_edited'],
  expired: ['call_expired'],
  cancelled: ['call_cancelled', 'call_stale'],
};

function withStandIns(people: Map<string, Person>, ids: string[], now: number): Person[] {
  const standIns = ids.flatMap((id) => {
    const away = people.get(id)?.away;
    return (away && isDuring(away, now) && away.standInId) || [];
  });
  return union(ids, standIns).flatMap((id) => people.get(id) ?? []);
}

/** The request that a notice asks people to decide. Once that is closed, the notice is not sent. */
export function urgedIn({ type, alert, path, approval_id }: Notice): string | undefined {
  if (alert === 'request_near_sla') return path.split('/').at(-1);
  return type === 'approval.requested' || type === 'approval.escalated' ? approval_id : undefined;
}
