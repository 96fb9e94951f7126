import { Page } from '@/lib/core/wire';
import { LabelIncident, RecordIncident } from '@/lib/core/wire-incidents';
import { Recorded } from '@/lib/core/wire-records';
import { agentRoute, staffRoute } from '@/lib/api/route';
import { getIncidentFigures, GetIncidentFiguresInput } from '@/lib/services/incidents/figures';
import { getIncident } from '@/lib/services/incidents/get';
import { setIncidentLabel } from '@/lib/services/incidents/label';
import { listIncidents } from '@/lib/services/incidents/list';
import { recordIncident } from '@/lib/services/incidents/record';

export const incidentRoutes = [
  agentRoute({
    method: 'POST',
    path: '/runs/:run/incident',
    summary: 'Record an incident’s alert, evidence, diagnosis or plan',
    checksKey: true,
    input: RecordIncident,
    output: Recorded,
    handle: ({ gate, who, path, body }) => recordIncident(gate, who, path.run, body),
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
];
