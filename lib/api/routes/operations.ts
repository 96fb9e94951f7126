import { staffRoute } from '@/lib/api/route';
import { Call, CloseTask, Page, ResolveOperation, RollBackOperation } from '@/lib/core/wire';
import { LabelIncident } from '@/lib/core/wire-incidents';
import {
  closeOperationTask,
  lookForOutcome,
  resolveOperation,
  rollBackOperation,
} from '@/lib/services/operations/act-on-operation';
import { getIncident, setIncidentLabel } from '@/lib/services/operations/get-incident';
import { getOperation } from '@/lib/services/operations/get-operation';
import {
  getIncidentFigures,
  GetIncidentFiguresInput,
  listIncidents,
} from '@/lib/services/operations/list-incidents';
import { listOperations, ListOperations } from '@/lib/services/operations/list-operations';
import { listStops } from '@/lib/services/operations/list-stops';
import { liftStop, setStop, SetStop, Switch } from '@/lib/services/operations/set-stop';

export const operationsRoutes = [
  staffRoute({
    method: 'GET',
    path: '/operations',
    summary: 'List the writes that were sent',
    input: ListOperations,
    handle: ({ gate, who, query }) => listOperations(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/operations/:id',
    summary: 'Read one, with its attempts, lock, observation and rollback',
    handle: ({ gate, who, path }) => getOperation(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/operations/:id/resolve',
    summary: 'Settle a write whose outcome is unknown',
    input: ResolveOperation,
    output: Call,
    handle: ({ gate, who, path, body }) => resolveOperation(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/operations/:id/look-again',
    summary: 'Look an unknown outcome up once more',
    output: Call,
    handle: ({ gate, who, path }) => lookForOutcome(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/operations/:id/rollback',
    summary: 'Propose the compensating call',
    input: RollBackOperation,
    output: Call,
    handle: ({ gate, who, path, body }) => rollBackOperation(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/operations/:id/close-task',
    summary: 'Close its follow-up task',
    input: CloseTask,
    output: Call,
    handle: ({ gate, who, path, body }) => closeOperationTask(gate, who, path.id, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/incidents',
    summary: 'List the incidents',
    input: Page,
    handle: ({ gate, who, query }) => listIncidents(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/incident-figures',
    summary: 'Read how well incidents were diagnosed and mended',
    input: GetIncidentFiguresInput,
    handle: ({ gate, who, query }) => getIncidentFigures(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/incidents/:run',
    summary: 'Read an incident',
    handle: ({ gate, who, path }) => getIncident(gate, who, path.run),
  }),
  staffRoute({
    method: 'POST',
    path: '/incidents/:run/label',
    summary: 'Say what its true cause was',
    input: LabelIncident,
    handle: ({ gate, who, path, body }) => setIncidentLabel(gate, who, path.run, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/stops',
    summary: 'List the stop switches that are on',
    handle: ({ gate, who }) => listStops(gate, who),
  }),
  staffRoute({
    method: 'POST',
    path: '/stops',
    urgent: true,
    summary: 'Stop an agent, a tool or the tenant',
    input: SetStop,
    handle: ({ gate, who, body }) => setStop(gate, who, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/stops/lift',
    summary: 'Lift a stop switch',
    input: Switch,
    handle: ({ gate, who, body }) => liftStop(gate, who, body),
  }),
];
