import { AddRecord, FindRecord, Recorded, Resumption } from '@/lib/core/wire-records';
import { agentRoute } from '@/lib/api/route';
import { addRecord } from '@/lib/services/records/add';
import { findRecord } from '@/lib/services/records/find';
import { getResumption } from '@/lib/services/runs/resumption';

export const recordRoutes = [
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
];
