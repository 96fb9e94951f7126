import { Call, CloseTask, ResolveOperation, RollBackOperation } from '@/lib/core/wire';
import { staffRoute } from '@/lib/api/route';
import { closeOperationTask } from '@/lib/services/operations/close-task';
import { getOperation } from '@/lib/services/operations/get';
import { listOperations, ListOperations } from '@/lib/services/operations/list';
import { lookForOutcome } from '@/lib/services/operations/look-again';
import { resolveOperation } from '@/lib/services/operations/resolve';
import { rollBackOperation } from '@/lib/services/operations/roll-back';

export const operationRoutes = [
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
];
