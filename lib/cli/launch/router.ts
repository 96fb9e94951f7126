import { escapeRegExp } from 'es-toolkit';
import type { RequestListener } from 'node:http';
import { routes } from '@/lib/api/routes/all';
import { createMcpHandler } from '@/lib/mcp/handler';
import type { Gate } from '@/lib/runtime/gate';
import { isOwnHost } from './address';
import { apiOf, listenerOf } from './api-listener';
import { refuse } from './refuse';

const AGENTS_PATH = /^\/(api\/(health|oauth)|\.well-known)($|[/?])/;
const MCP_PATH = /^\/api\/mcp\/?($|\?)/;

/** The method and address of each route that the thread that judges calls answers itself. */
const JUDGED = new RegExp(
  `^(${routes
    .filter((route) => route.caller === 'agent' || route.urgent)
    .map(({ method, path }) => `${method} /api/v1${escapeRegExp(path).replace(/:\w+/g, '[^/?]+')}`)
    .join('|')})($|\\?)`,
);

interface RouterOptions {
  operatorToken: string;
  onLoopback: boolean;
  staff: RequestListener;
}

/** Agents' requests go straight to their handlers. All else goes to `staff`, so that no call waits for it. */
export function createRouter(
  gate: Gate,
  { operatorToken, onLoopback, staff }: RouterOptions,
): RequestListener {
  const api = apiOf(gate, operatorToken);
  const mcp = listenerOf(createMcpHandler(gate));
  return (request, response) => {
    if (onLoopback && !isOwnHost(request.headers.host, gate.publicUrl)) {
      const detail =
        'This server does not answer to that host name. If it should, start it with --public-url.';
      return refuse(response, 'forbidden', detail);
    }
    const path = request.url ?? '/';
    if (JUDGED.test(`${request.method} ${path}`) || AGENTS_PATH.test(path)) return api(request, response);
    return MCP_PATH.test(path) ? mcp(request, response) : staff(request, response);
  };
}
