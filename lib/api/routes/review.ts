import { staffRoute } from '@/lib/api/route';
import { Approval, Decide, listOf, Page, Question, Words } from '@/lib/core/wire';
import { askAgain, liftRejection, LiftRejection } from '@/lib/services/review/ask-again';
import { listAutonomyChanges, listLowered, setAutonomy, SetAutonomy } from '@/lib/services/review/autonomy';
import { decideApproval } from '@/lib/services/review/decide-approval';
import { addComment, askAgent, setLooking, SetLooking } from '@/lib/services/review/discuss';
import { getApproval } from '@/lib/services/review/get-approval';
import { listGrants, offerGrant, revokeGrant } from '@/lib/services/review/grants';
import { listApprovals, ListApprovals } from '@/lib/services/review/list-approvals';
import { listSpotChecks, ListSpotChecks } from '@/lib/services/review/list-spot-checks';
import {
  answerQuestion,
  AnswerQuestion,
  listQuestions,
  ListQuestions,
} from '@/lib/services/review/questions';
import { reviewSpotCheck, ReviewSpotCheck } from '@/lib/services/review/review-spot-check';

export const reviewRoutes = [
  staffRoute({
    method: 'GET',
    path: '/approvals',
    summary: 'List requests for approval',
    input: ListApprovals,
    output: listOf(Approval),
    handle: ({ gate, who, query }) => listApprovals(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/approvals/:id',
    summary: 'Read a request',
    output: Approval,
    handle: ({ gate, who, path }) => getApproval(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/decisions',
    urgent: true,
    summary: 'Approve, reject or edit a request',
    input: Decide,
    output: Approval,
    handle: ({ gate, who, path, body }) => decideApproval(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/comments',
    summary: 'Comment on a request, and mention colleagues',
    input: Words,
    output: Approval,
    handle: ({ gate, who, path, body }) => addComment(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/looking',
    summary: 'Say that you are looking at a request, or no longer',
    input: SetLooking,
    output: Approval,
    handle: ({ gate, who, path, body }) => setLooking(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/questions',
    summary: 'Ask the agent about its request, which stays open',
    input: Words,
    output: Approval,
    handle: ({ gate, who, path, body }) => askAgent(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/ask-again',
    summary: 'Open a new request for a call that went stale',
    handle: ({ gate, who, path }) => askAgain(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/lift-rejection',
    summary: 'Let the agent ask again for a rejected action',
    input: LiftRejection,
    handle: ({ gate, who, path, body }) => liftRejection(gate, who, path.run, path.step, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/questions/:step/answer',
    summary: 'Answer an agent’s question',
    input: AnswerQuestion,
    output: Question,
    handle: ({ gate, who, path, body }) => answerQuestion(gate, who, path.run, path.step, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/questions',
    summary: 'List agents’ questions',
    input: ListQuestions,
    handle: ({ gate, who, query }) => listQuestions(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/spot-checks',
    summary: 'List the calls that were drawn for a spot check',
    input: ListSpotChecks,
    handle: ({ gate, who, query }) => listSpotChecks(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/spot-check',
    summary: 'Mark a drawn call as fine or not',
    input: ReviewSpotCheck,
    handle: ({ gate, who, path, body }) => reviewSpotCheck(gate, who, path.run, path.step, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/approvals/:id/grant',
    summary: 'See what a grant on a request would cover',
    handle: ({ gate, who, path }) => offerGrant(gate, who, path.id),
  }),
  staffRoute({
    method: 'GET',
    path: '/grants',
    summary: 'List the grants that are in force',
    handle: ({ gate, who }) => listGrants(gate, who),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/grants/:id',
    summary: 'Revoke a grant',
    handle: ({ gate, who, path }) => revokeGrant(gate, who, path.id),
  }),
  staffRoute({
    method: 'GET',
    path: '/autonomy',
    summary: 'List the agents and tools whose autonomy is lowered',
    input: Page,
    handle: ({ gate, who, query }) => listLowered(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/autonomy/changes',
    summary: 'List the changes of autonomy',
    input: Page,
    handle: ({ gate, who, query }) => listAutonomyChanges(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/autonomy',
    summary: 'Set an agent’s level for a tool',
    input: SetAutonomy,
    handle: ({ gate, who, body }) => setAutonomy(gate, who, body),
  }),
];
