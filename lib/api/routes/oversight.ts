import { Page } from '@/lib/core/wire';
import { staffRoute } from '@/lib/api/route';
import { listAutonomyChanges, listLowered } from '@/lib/services/autonomy/list';
import { setAutonomy, SetAutonomy } from '@/lib/services/autonomy/set';
import { ListQuestions, listQuestions } from '@/lib/services/questions/list';
import { listSpotChecks, ListSpotChecks } from '@/lib/services/spot-checks/list';
import { reviewSpotCheck, ReviewSpotCheck } from '@/lib/services/spot-checks/review';
import { startRun, StartRun } from '@/lib/services/start/start-run';

export const oversightRoutes = [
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
  staffRoute({
    method: 'POST',
    path: '/starts',
    summary: 'Hand a goal to a context’s agent',
    input: StartRun,
    handle: ({ gate, who, body }) => startRun(gate, who, body),
  }),
];
