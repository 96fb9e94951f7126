import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOCKED_MS = 20;

const chunk = (delta: object, finish_reason: string | null) =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', model: 'm', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

/** The system behind the gate, and a scripted model provider. `served` has the bodies that `/locked` got, in order. */
export async function startTarget() {
  const served: string[] = [];
  const locked = { inside: 0, most: 0 };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url?.startsWith('/v1/')) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(chunk({ role: 'assistant', content: 'Paid.' }, null));
      await sleep(5);
      return void response.end(`${chunk({}, 'stop')}data: [DONE]\n\n`);
    }
    if (request.url === '/locked') {
      served.push(body);
      locked.most = Math.max(locked.most, ++locked.inside);
      await sleep(LOCKED_MS);
      locked.inside -= 1;
    }
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, served, locked, close: () => void server.close().closeAllConnections() };
}
