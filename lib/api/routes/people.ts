import { Approval, Decide, listOf, Question, RunSummary } from '@/lib/core/wire';
import { staffRoute } from '@/lib/api/route';
import { askAgain } from '@/lib/services/approvals/ask-again';
import { decideApproval } from '@/lib/services/approvals/decide';
import { getApproval } from '@/lib/services/approvals/get';
import { listApprovals, ListApprovals } from '@/lib/services/approvals/list';
import { liftRejection, LiftRejection } from '@/lib/services/calls/lift-rejection';
import { answerQuestion, AnswerQuestion } from '@/lib/services/questions/answer';
import { ListEvents, listEvents } from '@/lib/services/runs/events';
import { listRuns, ListRuns } from '@/lib/services/runs/list';
import { releaseKey } from '@/lib/services/runs/release-key';
import { replayStoredRun } from '@/lib/services/runs/replay';
import { GetRunState, getRunState } from '@/lib/services/runs/state';

export const peopleRoutes = [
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
    summary: 'Approve, reject or edit a request',
    input: Decide,
    output: Approval,
    handle: ({ gate, who, path, body }) => decideApproval(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/approvals/:id/ask-again',
    summary: 'Open a new request for a call that went stale',
    handle: ({ gate, who, path }) => askAgain(gate, who, path.id),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs',
    summary: 'List runs',
    input: ListRuns,
    output: listOf(RunSummary),
    handle: ({ gate, who, query }) => listRuns(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/events',
    summary: 'List a run’s events',
    input: ListEvents,
    handle: ({ gate, who, path, query }) => listEvents(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/state',
    summary: 'Rebuild a run’s state as it was after one of its events',
    input: GetRunState,
    handle: ({ gate, who, path, query }) => getRunState(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/replay',
    summary: 'Decide a run’s calls again, and compare',
    handle: ({ gate, who, path }) => replayStoredRun(gate, who, path.run),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/release-key',
    summary: 'Resume a key that this run holds',
    handle: ({ gate, who, path }) => releaseKey(gate, who, path.run),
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
];
