import { staffRoute } from '@/lib/api/route';
import { confirmChange } from '@/lib/services/changes/confirm';
import { getChange } from '@/lib/services/changes/get';
import { listChanges, ListChanges } from '@/lib/services/changes/list';
import { ProposeChange, proposeChange } from '@/lib/services/changes/propose';
import { rejectChange } from '@/lib/services/changes/reject';

export const changeRoutes = [
  staffRoute({
    method: 'POST',
    path: '/changes',
    summary: 'Edit entries of the configuration, or preview and backtest the edit',
    input: ProposeChange,
    handle: ({ gate, who, body }) => proposeChange(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/changes',
    summary: 'List the changes that needed a second word',
    input: ListChanges,
    handle: ({ gate, who, query }) => listChanges(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/changes/:id',
    summary: 'Read a change, with its diff and backtest',
    handle: ({ gate, who, path }) => getChange(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/changes/:id/confirm',
    summary: 'Put a waiting change in force',
    handle: ({ gate, who, path }) => confirmChange(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/changes/:id/reject',
    summary: 'Reject or withdraw a waiting change',
    handle: ({ gate, who, path }) => rejectChange(gate, who, path.id),
  }),
];
