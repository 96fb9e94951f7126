import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface TargetRequest {
  method: string;
  /** As it was on the wire, with its query. */
  url: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  text: string;
  /** The parsed JSON, if the body was that. */
  body: unknown;
}

/** What it returns is answered as 200 JSON. If it returns nothing, the response is its own business. */
export type TargetHandler = (request: TargetRequest, response: ServerResponse) => unknown;

export interface Target {
  url: string;
  /** `127.0.0.1:PORT`, as an egress list takes it. */
  host: string;
  requests: TargetRequest[];
  /** Every request that is not a GET, whatever was answered. Nothing is deduplicated. */
  effects: TargetRequest[];
  on(path: string, handler: TargetHandler): void;
  close(): Promise<void>;
}

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export async function startTarget({ port = 0 }: { port?: number } = {}): Promise<Target> {
  const requests: TargetRequest[] = [];
  const effects: TargetRequest[] = [];
  const handlers = new Map<string, TargetHandler>();

  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const { method = 'GET', url = '/', headers } = incoming;
    const [path = '/', search] = url.split('?');
    const query = Object.fromEntries(new URLSearchParams(search));
    const request = { method, url, path, query, headers, text: body, body: parsed(body) };
    requests.push(request);
    if (method !== 'GET') effects.push(request);

    const handler = handlers.get(path);
    const answer = handler ? await handler(request, response) : { ok: true };
    if (answer === undefined || response.headersSent || response.destroyed || answer === response) return;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `http://${host}`,
    host,
    requests,
    effects,
    on: (path, handler) => void handlers.set(path, handler),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
