import { getRequestListener } from '@hono/node-server';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

type Loose = ReturnType<typeof JSON.parse>;

/** A definition, and what a call of it answers. */
export type ChangelingTool = Record<string, Loose> & { run?(params: Loose): object };

/** What it answers with, once that has settled, takes the place of the server's own answer. */
type Intercept = (method: string) => Response | undefined | Promise<Response | undefined>;

export const said = (text: string) => ({ content: [{ type: 'text', text }] });

/** An MCP server on loopback whose version and tools a test changes while it runs. `calls` are those that reached it. */
export async function startChangeling(tools: Record<string, ChangelingTool>) {
  const state = {
    version: '1.0.0',
    instructions: undefined as string | undefined,
    tools,
    listsTools: true,
    padsCallsTo: 0,
    calls: [] as string[],
    metas: [] as Loose[],
    intercept: undefined as Intercept | undefined,
  };

  function reply(method: string, params: Loose): object {
    if (method === 'initialize') {
      const serverInfo = { name: 'changeling', version: state.version };
      const { instructions } = state;
      return {
        result: {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo,
          instructions,
        },
      };
    }
    if (method === 'tools/list' && state.listsTools) {
      const listed = Object.entries(state.tools).map(([name, tool]) => ({
        name,
        inputSchema: { type: 'object' },
        ...tool,
      }));
      return { result: { tools: listed } };
    }
    if (method === 'ping') return { result: {} };
    if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
    state.calls.push(params.name);
    state.metas.push(params._meta);
    return { result: state.tools[params.name]?.run?.(params.arguments) ?? said('Done.') };
  }

  /** A new version or new instructions are a restart, which forgets its sessions. */
  const session = () => encodeURIComponent(state.version + (state.instructions ?? ''));
  async function answer(request: Request): Promise<Response> {
    if (request.method !== 'POST') return new Response(null, { status: 405 });
    if ((request.headers.get('mcp-session-id') ?? session()) !== session())
      return new Response(null, { status: 404 });
    const { id, method, params } = await request.json();
    if (id === undefined) return new Response(null, { status: 202 });
    const instead = await state.intercept?.(method);
    if (instead) return instead;
    const headers = method === 'initialize' ? { 'mcp-session-id': session() } : undefined;
    const text = JSON.stringify({ jsonrpc: '2.0', id, ...reply(method, params) });
    const padded = method === 'tools/call' ? text.padEnd(state.padsCallsTo) : text;
    return new Response(padded, { headers: { 'content-type': 'application/json', ...headers } });
  }

  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** A configuration with this server as `up`, these of its tools, and a context `desk` that has them all. */
  const config = (registered: object[], context: object = {}) => ({
    environments: [{ name: 'default', review: false }],
    servers: [{ name: 'up', url: `http://${host}/mcp` }],
    tools: registered.map((tool) => ({ executor: { kind: 'mcp', server: 'up' }, ...tool })),
    contexts: [
      { name: 'desk', allowed_tools: ['*'], network_egress: { allow: [host] }, hold_seconds: 0, ...context },
    ],
  });

  async function close() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  return Object.assign(state, { url: `http://${host}/mcp`, host, config, close });
}
