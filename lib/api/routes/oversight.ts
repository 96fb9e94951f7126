import { staffRoute } from '@/lib/api/route';
import { listAutonomyChanges, listLowered } from '@/lib/services/autonomy/list';
import { setAutonomy } from '@/lib/services/autonomy/set';
import { listQuestions } from '@/lib/services/questions/list';
import { listSpotChecks } from '@/lib/services/spot-checks/list';
import { reviewSpotCheck } from '@/lib/services/spot-checks/review';
import { startRun } from '@/lib/services/start/start-run';

export const oversightRoutes = [
  staffRoute({
    method: 'GET',
    path: '/questions',
    summary: 'List agents’ questions',
    handle: ({ gate, who, query }) => listQuestions(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/spot-checks',
    summary: 'List the calls that were drawn for a spot check',
    handle: ({ gate, who, query }) => listSpotChecks(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/calls/:step/spot-check',
    summary: 'Mark a drawn call as fine or not',
    handle: ({ gate, who, path, body }) => reviewSpotCheck(gate, who, path.run, path.step, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/autonomy',
    summary: 'List the agents and tools whose autonomy is lowered',
    handle: ({ gate, who, query }) => listLowered(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/autonomy/changes',
    summary: 'List the changes of autonomy',
    handle: ({ gate, who, query }) => listAutonomyChanges(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/autonomy',
    summary: 'Set an agent’s level for a tool',
    handle: ({ gate, who, body }) => setAutonomy(gate, who, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/starts',
    summary: 'Hand a goal to a context’s agent',
    handle: ({ gate, who, body }) => startRun(gate, who, body),
  }),
];
