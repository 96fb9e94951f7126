import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** On loopback only: these services ask for no credential. Port 0 takes a free one. */
export async function listen(app: Hono, port: number) {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  async function close() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { host, url: `http://${host}`, close };
}
