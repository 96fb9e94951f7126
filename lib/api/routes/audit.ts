import { staffRoute } from '@/lib/api/route';
import { ListAdministration, listAdministration } from '@/lib/services/audit/administration';
import { explainCall } from '@/lib/services/audit/explain';
import { exportCalls, ExportCalls } from '@/lib/services/audit/export';
import { SearchCalls, searchCalls } from '@/lib/services/audit/search';
import { listToolUse, ListToolUse } from '@/lib/services/audit/tool-use';

export const auditRoutes = [
  staffRoute({
    method: 'GET',
    path: '/audit/calls',
    summary: 'Search calls by time, agent, tool, verdict, person and reference',
    input: SearchCalls,
    handle: ({ gate, who, query }) => searchCalls(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/export',
    summary: 'Export the calls that a search finds, as CSV or JSONL',
    input: ExportCalls,
    handle: ({ gate, who, query }) => exportCalls(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/tools',
    summary: 'Count calls by tool and agent',
    input: ListToolUse,
    handle: ({ gate, who, query }) => listToolUse(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/calls/:run/:step',
    summary: 'Say why a call was allowed or refused, with its proof',
    handle: ({ gate, who, path }) => explainCall(gate, who, path.run, path.step),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/administration',
    summary: 'List the changes to configuration, people, keys, credentials and stop switches',
    input: ListAdministration,
    handle: ({ gate, who, query }) => listAdministration(gate, who, query),
  }),
];
