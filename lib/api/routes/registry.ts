import { Page } from '@/lib/core/wire';
import { staffRoute } from '@/lib/api/route';
import { ListHistory, listHistory } from '@/lib/services/config/history';
import { listContexts } from '@/lib/services/config/list-contexts';
import {
  listRegistrations,
  ListRegistrations,
  listRetiredTools,
  Search,
} from '@/lib/services/config/list-registrations';
import { readMatrix, ReadMatrix } from '@/lib/services/config/matrix';
import { previewContext } from '@/lib/services/config/preview-context';
import { TryCall, tryCall } from '@/lib/services/config/try-call';

export const registryRoutes = [
  staffRoute({
    method: 'GET',
    path: '/config/tools',
    summary: 'List the registered tools',
    input: ListRegistrations,
    handle: ({ gate, who, query }) => listRegistrations(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/retired-tools',
    summary: 'List the retired tools',
    input: Search,
    handle: ({ gate, who, query }) => listRetiredTools(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/tools/:name/history',
    summary: 'List the versions in which a tool changed',
    input: ListHistory,
    handle: ({ gate, who, path, query }) => listHistory(gate, who, { kind: 'tool', name: path.name }, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/config/tools/:name/try',
    summary: 'Judge a call without making it',
    input: TryCall,
    handle: ({ gate, who, path, body }) => tryCall(gate, who, path.name, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts',
    summary: 'List the contexts',
    input: Page,
    handle: ({ gate, who, query }) => listContexts(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts/:name/history',
    summary: 'List the versions in which a context changed',
    input: ListHistory,
    handle: ({ gate, who, path, query }) =>
      listHistory(gate, who, { kind: 'context', name: path.name }, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts/:name/preview',
    summary: 'Read what a context’s agents are shown, with its size',
    handle: ({ gate, who, path }) => previewContext(gate, who, path.name),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/matrix',
    summary: 'Read who may call what',
    input: ReadMatrix,
    handle: ({ gate, who, query }) => readMatrix(gate, who, query),
  }),
];
