import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sealAll } from '@/lib/runtime/keep-log';
import { Trisluice } from '@/lib/sdk/index';
import { openRun } from '@/lib/services/agent/open-run';
import { packagePath } from '@/lib/settings/package-path';
import { readServerFile } from '@/lib/settings/server-file';
import { addCalls, CALLS_A_RUN, writeHistory } from '../scale/history';
import { signIn } from '../scale/site';
import { scratch } from '../scratch';
import { startServer } from '../server';
import { openNode, PERSON, setUpTenant } from '../tenant';

export const HISTORY_EVENTS = 10_000;
export const LONG_RUN = { id: 'long', calls: 5_000 };
const LOUD_SERVER = packagePath('bench/neighbour/loud-server.js');

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Written by the gate's own code, before the server has the store. */
async function writeRecord(store: Parameters<typeof openNode>[0]): Promise<void> {
  const { gate, close } = await openNode(store);
  try {
    const { agents, person } = await setUpTenant(gate);
    const all = agents.map(({ agent }) => agent);
    assert(all[0]);
    await openRun(gate, all[0], { run_id: LONG_RUN.id });
    for (let from = 0; from < LONG_RUN.calls; from += CALLS_A_RUN)
      await addCalls(gate, all[0], LONG_RUN.id, from);
    await writeHistory(gate, all, person, { events: HISTORY_EVENTS, pending: 0 });
    await sealAll(gate);
  } finally {
    await close();
  }
}

/** A real server, with a tenant that has a history, one that has loud MCP servers, and a quiet one. */
export async function openSite(serverUrl: string, isEmbedded: boolean) {
  const { remove, ...made } = await scratch(serverUrl);
  const store = isEmbedded ? { dataDir: made.dataDir } : made;
  await writeRecord(store);
  // Each line of a flood is a warning, up to the bound on diagnostics.
  const server = await startServer(store, 'error');
  const overHttp = spawn(process.execPath, [LOUD_SERVER, '--http'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const host = `127.0.0.1:${Number(await once(overHttp.stdout, 'data'))}`;

  /** As the operator. */
  async function send(tenant: string, method: string, path: string, body?: object): Promise<Response> {
    const response = await fetch(`${server.url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${readServerFile(store.dataDir)?.token}`,
        'content-type': 'application/json',
        'trisluice-tenant': tenant,
      },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) assert.fail(`${path} gave ${await response.text()}`);
    return response;
  }
  const post = async <Answer>(tenant: string, path: string, body: object) =>
    (await (await send(tenant, 'POST', path, body)).json()) as Answer;

  /** The configuration must have a context named `main`. */
  async function addTenant(tenant: string, text: string) {
    await post(tenant, '/config', { text });
    const { key } = await post<{ key: string }>(tenant, '/keys', { context: 'main', agent: 'clerk' });
    return { key, client: new Trisluice({ url: server.url, key }) };
  }

  const harmless = { risk_level: 'low', reversible: 'full' };
  const quiet = {
    tenant: 'quiet',
    tools: [{ tool: 'pay', ...harmless, executor: { kind: 'agent' } }],
    contexts: [{ name: 'main', allowed_tools: ['pay'] }],
  };
  const loudTools = ['piped', 'remote'].flatMap((server) =>
    ['large', 'flood_errors', 'flood_text', 'flood_notices'].map((name) => ({
      tool: `${server}_${name}`,
      ...harmless,
      executor: { kind: 'mcp', server, name, timeout_seconds: 120 },
    })),
  );
  const loud = {
    tenant: 'loud',
    servers: [
      { name: 'piped', command: [process.execPath, LOUD_SERVER] },
      { name: 'remote', url: `http://${host}/mcp` },
    ],
    tools: loudTools,
    contexts: [
      { name: 'main', allowed_tools: loudTools.map(({ tool }) => tool), network_egress: { allow: [host] } },
    ],
  };
  const agents = {
    quiet: await addTenant('quiet', JSON.stringify(quiet)),
    loud: await addTenant('loud', JSON.stringify(loud)),
  };
  const reader = { email: 'reader@example.test', password: PERSON.password };
  await post('loud', '/users', { ...reader, roles: ['admin', 'approver', 'auditor'] });

  return {
    url: server.url,
    agents,
    loudCookie: await signIn(server.url, reader),
    send,
    post,
    addTenant,
    async close() {
      await server.close();
      overHttp.stdin.end();
      await remove();
    },
  };
}
