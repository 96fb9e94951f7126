import { applyConfig } from '@/lib/services/config/apply-config';
import { addUser } from '@/lib/services/people/add-user';
import { createKey } from '@/lib/services/people/create-key';
import { packagePath } from '@/lib/settings/package-path';
import type { Store } from '../scratch';
import { openNode, OPERATOR, PERSON, SPEC, TENANT } from '../tenant';

export const MCP_SERVER = [process.execPath, packagePath('bench/peers/mcp-server.js')] as const;
/** Each may have only so many requests waiting. */
const AGENTS = 16;

function configFor(host: string) {
  const posts = (path: string) => ({
    ...SPEC,
    executor: { kind: 'http', method: 'POST', url: `http://${host}${path}` },
  });
  const { input_schema: _own, ...served } = SPEC;
  const tools = [
    { tool: 'plain', ...posts('/pay') },
    {
      tool: 'limited',
      ...posts('/pay'),
      limits: [{ sum: 'params.amount', max: 1e12, window_minutes: 1440, then: 'deny' }],
    },
    { tool: 'locked', ...posts('/locked'), target: { resource: "'ledger'" } },
    { tool: 'book', ...served, executor: { kind: 'mcp', server: 'ledger' } },
    { tool: 'shell', risk_level: 'high', parse: { command: 'shell' }, executor: posts('/run').executor },
  ];
  const context = {
    name: 'payments',
    environment: 'prod',
    allowed_tools: tools.map(({ tool }) => tool),
    network_egress: { allow: [host] },
    models: { openai: { url: `http://${host}/v1` } },
  };
  return { tenant: TENANT, servers: [{ name: 'ledger', command: MCP_SERVER }], tools, contexts: [context] };
}

/** A tool for each path, and some agents' keys. */
export async function setUpPaths(store: Store, host: string): Promise<string[]> {
  const { gate, close } = await openNode(store);
  try {
    await applyConfig(gate, OPERATOR, { text: JSON.stringify(configFor(host)), file_name: 'bench.json' });
    await addUser(gate, OPERATOR, { ...PERSON, roles: ['approver'] });
    const keys = [];
    for (let n = 1; n <= AGENTS; n++)
      keys.push((await createKey(gate, OPERATOR, { context: 'payments', agent: `clerk-${n}` })).key);
    return keys;
  } finally {
    await close();
  }
}
