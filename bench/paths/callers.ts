import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import type { Call } from '@/lib/core/wire';

const CALLS_A_RUN = 20;
const MCP_VERSION = '2025-11-25';

/** Bare requests, so that the load takes as little as it can of the cores that it shares with the gate. */
export function post(url: string, headers: Record<string, string>, body: object) {
  return request(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: JSON.stringify(body),
  });
}

export function httpCaller(url: string, key: string) {
  async function send<Answer>(path: string, body: object): Promise<Answer> {
    const response = await post(`${url}/api/v1${path}`, { authorization: `Bearer ${key}` }, body);
    const text = await response.body.text();
    assert.equal(response.statusCode, 200, text);
    return JSON.parse(text) as Answer;
  }
  async function openRun() {
    const { run_id } = await send<{ run_id: string }>('/runs', {});
    return {
      call: (tool: string, params: object, waitSeconds = 60) =>
        send<Call>(`/runs/${run_id}/calls?wait=${waitSeconds}`, { step_id: randomUUID(), tool, params }),
      finish: () => send(`/runs/${run_id}/finish`, { status: 'cancelled' }),
    };
  }
  /** One whole run. It resolves to the number of its calls. */
  async function runOf(tool: string, params: (n: number) => object, status: Call['status'] = 'succeeded') {
    const run = await openRun();
    for (let n = 0; n < CALLS_A_RUN; n++) {
      const call = await run.call(tool, params(n), status === 'pending' ? 0 : undefined);
      assert.equal(call.status, status, call.reason);
    }
    await run.finish();
    return CALLS_A_RUN;
  }
  return { openRun, runOf };
}

/** A session of Streamable HTTP. It resolves to what makes one call. */
export async function mcpCaller(url: string, key?: string) {
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  let id = 0;
  async function send(method: string, params: object) {
    const message = {
      jsonrpc: '2.0',
      method,
      params,
      ...(!method.startsWith('notifications/') && { id: ++id }),
    };
    const response = await post(url, headers, message);
    const session = response.headers['mcp-session-id'];
    if (typeof session === 'string') headers['mcp-session-id'] = session;
    return response.body.text();
  }
  const clientInfo = { name: 'bench', version: '1' };
  await send('initialize', { protocolVersion: MCP_VERSION, capabilities: {}, clientInfo });
  headers['mcp-protocol-version'] = MCP_VERSION;
  await send('notifications/initialized', {});
  return async (name: string, params: { id: string }) => {
    const text = await send('tools/call', { name, arguments: params });
    assert(text.includes(params.id) && !text.includes('"isError":true'), text);
    return 1;
  };
}
