import { agentRoute } from '@/lib/api/route';
import { CODING_CLIENTS } from '@/lib/core/vocabulary';
import {
  AgentTool,
  AskQuestion,
  Call,
  ClaimCall,
  FinishRun,
  listOf,
  OpenRun,
  ProposeCall,
  Question,
  Reply,
  ReportOutcome,
  RunStatusAnswer,
  jsonObject,
} from '@/lib/core/wire';
import { HookAnswer, HookEvent, HookUse } from '@/lib/core/wire-hooks';
import { RecordIncident } from '@/lib/core/wire-incidents';
import { AddRecord, FindRecord, Recorded, Resumption } from '@/lib/core/wire-records';
import { ENDPOINTS, routeOf } from '@/lib/domain/models/endpoints';
import { askQuestion, getQuestion } from '@/lib/services/agent/ask-question';
import { claimCall, reportOutcome } from '@/lib/services/agent/claim-call';
import { cancelCall, getCall, replyToApprover } from '@/lib/services/agent/follow-call';
import { noteEvent } from '@/lib/services/agent/hook-event';
import { judgeUse } from '@/lib/services/agent/hook-use';
import { listTools } from '@/lib/services/agent/list-tools';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { proposeCall } from '@/lib/services/agent/propose-call';
import { proxyModel } from '@/lib/services/agent/proxy-model';
import { PageOfResult, readResult } from '@/lib/services/agent/read-result';
import { addRecord, findRecord, recordIncident } from '@/lib/services/agent/records';
import { getResumption } from '@/lib/services/agent/resume-run';
import { cancelRun } from '@/lib/services/runs/control-run';

export const agentRoutes = [
  agentRoute({
    method: 'GET',
    path: '/tools',
    summary: 'List the tools of this key’s context',
    output: listOf(AgentTool),
    handle: ({ gate, who }) => listTools(gate, who),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs',
    summary: 'Open or resume a run',
    input: OpenRun,
    output: RunStatusAnswer,
    handle: ({ gate, who, body }) => openRun(gate, who, body),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/finish',
    summary: 'End a run, and close what it has not sent. An admin’s token may end one as cancelled',
    checksKey: true,
    input: FinishRun,
    output: RunStatusAnswer,
    handle: ({ gate, who, path, body }) => finishRun(gate, who, path.run, body),
    forStaff: ({ gate, who, path, body }) => cancelRun(gate, who, path.run, body),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/calls',
    summary: 'Propose a tool call',
    checksKey: true,
    input: ProposeCall,
    output: Call,
    waits: true,
    handle: ({ gate, who, path, body, wait }) => proposeCall(gate, who, path.run, body, wait),
  }),
  agentRoute({
    method: 'GET',
    path: '/runs/:run/calls/:step',
    summary: 'Read a call, or wait for it',
    checksKey: true,
    output: Call,
    waits: true,
    handle: ({ gate, who, path, wait }) => getCall(gate, who, path.run, path.step, wait),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/claim',
    summary: 'Claim a permitted call of an `agent` tool',
    checksKey: true,
    input: ClaimCall,
    output: Call,
    waits: true,
    handle: ({ gate, who, path, body, wait }) => claimCall(gate, who, path.run, path.step, body, wait),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/outcome',
    summary: 'Report the outcome of a claimed call',
    checksKey: true,
    carriesResult: true,
    input: ReportOutcome,
    output: Call,
    handle: ({ gate, who, path, body }) => reportOutcome(gate, who, path.run, path.step, body),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/reply',
    summary: 'Answer an approver’s question about a call',
    checksKey: true,
    input: Reply,
    output: Call,
    waits: true,
    handle: ({ gate, who, path, body, wait }) => replyToApprover(gate, who, path.run, path.step, body, wait),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/cancel',
    summary: 'Withdraw a call that has not been sent',
    checksKey: true,
    output: Call,
    handle: ({ gate, who, path }) => cancelCall(gate, who, path.run, path.step),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/questions',
    summary: 'Ask a person a question',
    checksKey: true,
    input: AskQuestion,
    output: Question,
    waits: true,
    handle: ({ gate, who, path, body, wait }) => askQuestion(gate, who, path.run, body, wait),
  }),
  agentRoute({
    method: 'GET',
    path: '/runs/:run/questions/:step',
    summary: 'Read a question, or wait for its answer',
    checksKey: true,
    output: Question,
    waits: true,
    handle: ({ gate, who, path, wait }) => getQuestion(gate, who, path.run, path.step, wait),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/records/find',
    summary: 'Look for a recorded step before doing its work',
    checksKey: true,
    carriesResult: true,
    input: FindRecord,
    output: Recorded,
    handle: ({ gate, who, path, body }) => findRecord(gate, who, path.run, body),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/records',
    summary: 'Record a model call, a clock read, a random number, another read or the agent’s state',
    checksKey: true,
    carriesResult: true,
    input: AddRecord,
    output: Recorded,
    handle: ({ gate, who, path, body }) => addRecord(gate, who, path.run, body),
  }),
  agentRoute({
    method: 'GET',
    path: '/runs/:run/resumption',
    summary: 'Read what an agent needs to go on with a run',
    output: Resumption,
    handle: ({ gate, who, path }) => getResumption(gate, who, path.run),
  }),
  agentRoute({
    method: 'POST',
    path: '/runs/:run/incident',
    summary: 'Record an incident’s alert, evidence, diagnosis or plan',
    checksKey: true,
    input: RecordIncident,
    output: Recorded,
    handle: ({ gate, who, path, body }) => recordIncident(gate, who, path.run, body),
  }),
  agentRoute({
    method: 'GET',
    path: '/runs/:run/calls/:step/result',
    summary: 'Page through the whole of a call’s result',
    checksKey: true,
    input: PageOfResult,
    handle: ({ gate, who, path, query }) => readResult(gate, who, path.run, path.step, query),
  }),
  ...CODING_CLIENTS.flatMap((client) => [
    agentRoute({
      method: 'POST',
      path: `/hooks/${client}/use`,
      summary: `Judge a use of a tool, for the hook of ${client}`,
      input: HookUse,
      output: HookAnswer,
      waits: true,
      handle: ({ gate, who, body, wait }) => judgeUse(gate, who, client, body, wait),
    }),
    agentRoute({
      method: 'POST',
      path: `/hooks/${client}/event`,
      summary: `Record a prompt, an outcome or the end of a conversation, for the hook of ${client}`,
      carriesResult: true,
      input: HookEvent,
      output: HookAnswer,
      handle: ({ gate, who, body }) => noteEvent(gate, who, client, body),
    }),
  ]),
  ...ENDPOINTS.map((endpoint) =>
    agentRoute({
      method: endpoint.method,
      path: routeOf(endpoint),
      summary: endpoint.summary,
      // Any body or query is passed on.
      input: jsonObject,
      relays: true,
      handle({ gate, who, path, query, body, headers }) {
        const text = typeof body === 'string' ? body : undefined;
        return gate.background.waitFor(proxyModel(gate, who, { ...path, endpoint, text, query }, headers));
      },
    }),
  ),
];
