import { getRequestListener } from '@hono/node-server';
import type { RequestListener, ServerResponse } from 'node:http';
import { createApi } from '@/lib/api/app';
import { ERROR_STATUS } from '@/lib/core/errors';
import { createMcpHandler } from '@/lib/mcp/handler';
import type { Gate } from '@/lib/runtime/gate';
import { isOwnHost } from './address';

const API_PATH = /^\/(api\/(v1|health|metrics|oauth)|\.well-known)($|[/?])/;
const MCP_PATH = /^\/api\/mcp\/?($|\?)/;

// Next shares this process, and relies on the global `Request` and `Response` being Node's.
const ADAPTER = { overrideGlobalObjects: false };

interface RouterOptions {
  operatorToken: string;
  onLoopback: boolean;
  pages: RequestListener;
}

/** Agents' requests go straight to their handlers, and never pay for Next. */
export function createRouter(
  gate: Gate,
  { operatorToken, onLoopback, pages }: RouterOptions,
): RequestListener {
  const api = getRequestListener(createApi(gate, { operatorToken }).fetch, ADAPTER);
  const mcp = getRequestListener(createMcpHandler(gate), ADAPTER);
  return (request, response) => {
    if (onLoopback && !isOwnHost(request.headers.host, gate.publicUrl)) return refuseHost(response);
    const path = request.url ?? '/';
    if (API_PATH.test(path)) return api(request, response);
    return MCP_PATH.test(path) ? mcp(request, response) : pages(request, response);
  };
}

function refuseHost(response: ServerResponse): void {
  const status = ERROR_STATUS.forbidden;
  const detail = 'This server does not answer to that host name. If it should, start it with --public-url.';
  response.writeHead(status, { 'content-type': 'application/problem+json' });
  response.end(JSON.stringify({ title: 'Forbidden', status, code: 'forbidden', detail }));
}
