import type { Asking } from './send';
import type { World } from './world';

const accept = 'application/json, text/event-stream';
const clientInfo = { name: 'fuzz', version: '1.0.0' };

export function mcp2025(method: string, params: object): Asking {
  return { as: 'agent', headers: { accept }, body: { jsonrpc: '2.0', id: 1, method, params } };
}

function mcp2026(method: string, params): Asking {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': clientInfo,
    'io.modelcontextprotocol/clientCapabilities': { extensions: { 'io.modelcontextprotocol/tasks': {} } },
  };
  const name = params.name ?? params.taskId;
  const headers = {
    accept,
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': method,
    ...(name && { 'mcp-name': name }),
  };
  return { ...mcp2025(method, { ...params, _meta }), headers };
}

/** For each kind of message, what makes one that succeeds. */
export function mcpRequests({ call, fresh }: World): Record<string, () => Asking | Promise<Asking>> {
  const tool = (name, given, speak = mcp2025) => speak('tools/call', { name, arguments: given });
  const payment = () => ({ amount: 5, payee: fresh('p'), tags: ['a', 1] });
  const task =
    (method, more = {}) =>
    async () =>
      mcp2026(method, { taskId: `${(await call('pay')).run_id}/s/1700000000000`, ...more });
  return {
    initialize: () => mcp2025('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo }),
    'server/discover': () => mcp2026('server/discover', {}),
    'tools/list': () => mcp2025('tools/list', {}),
    'notifications/cancelled': () => ({
      ...mcp2025('', {}),
      body: { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1, reason: 'Late.' } },
    }),
    'an allowed call': () => tool('note', payment()),
    'a call to a server': () => tool('ship', payment()),
    'a held call': () => tool('pay', payment()),
    'a held call, as a task': () => tool('pay', payment(), mcp2026),
    ask_human: () => tool('ask_human', { question: fresh('Which '), choices: ['a', 'b'], free_text: true }),
    wait_for_approval: async () =>
      tool('wait_for_approval', { approval_id: (await call('pay')).approval_id }),
    read_result: async () =>
      tool('read_result', { run_id: (await call('look')).run_id, step_id: 's', offset: 1, limit: 9 }),
    'tasks/get': task('tasks/get'),
    'tasks/update': task('tasks/update', { inputResponses: {} }),
    'tasks/cancel': task('tasks/cancel'),
  };
}
