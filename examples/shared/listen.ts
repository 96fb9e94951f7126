import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { getRequestListener } from '@hono/node-server';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** On loopback only: these services ask for no credential. Port 0 takes a free one. */
export async function listen(app: { fetch: Parameters<typeof getRequestListener>[0] }, port: number) {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  async function close() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { host, url: `http://${host}`, close };
}

/** A web page can post a form to loopback, but not JSON, so anything else is refused. */
export function jsonBody(c: Context): Promise<unknown> {
  if (c.req.header('content-type')?.startsWith('application/json'))
    return c.req.json().catch(() => undefined);
  throw new HTTPException(415, { res: Response.json({ error: 'Send JSON.' }, { status: 415 }) });
}
