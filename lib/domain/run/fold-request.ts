import { union } from 'es-toolkit';
import type { RunEvent } from './events';
import type { AgentQuestion, ApprovalState } from './state';

/** What an event that decides nothing changes in a request: an escalation, a comment, a question to the agent. */
export function requestChange(approval: ApprovalState, event: RunEvent): Partial<ApprovalState> | undefined {
  const { ts: at } = event;
  const { groups, escalate = [], escalated = [], comments = [], looking = [], questions = [] } = approval;
  const changing = (id: string, change: Partial<AgentQuestion>) => ({
    questions: questions.map((one) => (one.question_id === id ? { ...one, ...change } : one)),
  });
  switch (event.event_type) {
    case 'approval_escalated': {
      const added = event.payload.groups;
      return {
        groups: groups.length > 0 ? union(groups, added) : groups,
        escalated: union(escalated, added),
        escalate: escalate.slice(1),
      };
    }
    case 'comment_added': {
      const { person, ...comment } = event.payload;
      return { comments: [...comments, { user_id: person.user_id, email: person.email, at, ...comment }] };
    }
    case 'looking_changed': {
      const { user_id, email } = event.payload.person;
      const others = looking.filter((one) => one.user_id !== user_id);
      return { looking: event.payload.looking ? [...others, { user_id, email, at }] : others };
    }
    case 'agent_asked': {
      const { person, ...question } = event.payload;
      return { questions: [...questions, { user_id: person.user_id, email: person.email, at, ...question }] };
    }
    case 'agent_got_question':
      return changing(event.payload.question_id, { delivered_at: at });
    case 'agent_replied':
      return changing(event.payload.question_id, {
        reply_digest: event.payload.reply_digest,
        replied_at: at,
      });
    case 'call_resumed':
      return {};
    default:
      return undefined;
  }
}
