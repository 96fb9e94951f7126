import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Write } from './evidence';
import type { PlannedCall } from './plan-calls';
import { TIMEOUT_MS, type Tool, TOOLS } from './tools';

/** Each answer is in flight for up to this long, so that a fault often falls between a send and its outcome. */
const WORK_MS = 40;

/** Keeps its own record of every write, and misbehaves as the plan says. It knows nothing of the gate. */
export async function startTarget(calls: PlannedCall[]) {
  const planned = new Map(calls.map((call) => [call.key, call]));
  const writes: Write[] = [];
  const requestsOfKey = new Map<string, number>();
  const applied = new Map<string, Write>();
  const lookedUp = new Set<string>();

  const answer = (response: ServerResponse, status: number, body: object = {}) =>
    void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const receipt = ({ key, amount }: Write) => ({ key, amount });

  async function write(tool: Tool, request: IncomingMessage, response: ServerResponse) {
    const { note: key, amount } = (await json(request)) as { note: string; amount: number };
    const operationId = String(request.headers['idempotency-key']);
    const earlier = requestsOfKey.get(key) ?? 0;
    requestsOfKey.set(key, earlier + 1);
    const mishap = planned.get(key)?.mishaps[earlier];
    const turnedAway = mishap === 'drop_before' || mishap === 'fail_before' || mishap === 'refuse';
    const effect = !turnedAway && !(TOOLS[tool].idempotent && applied.has(operationId));
    const seen = { key, amount, operationId, effect, atMs: Date.now() };
    writes.push(seen);
    if (effect) applied.set(operationId, seen);

    await sleep(mishap === 'delay' ? TIMEOUT_MS + 500 : amount % WORK_MS);
    if (mishap === 'drop_before' || mishap === 'drop_after') response.destroy();
    else if (mishap === 'fail_before' || mishap === 'fail_after') answer(response, 500);
    else if (mishap === 'refuse') answer(response, 422);
    else answer(response, 200, receipt(seen));
  }

  function lookUp(operationId: string, response: ServerResponse) {
    const found = applied.get(operationId);
    const first = !lookedUp.has(operationId);
    lookedUp.add(operationId);
    if (!found) answer(response, 404);
    else if (first && planned.get(found.key)?.lookupFails) answer(response, 503);
    else answer(response, 200, receipt(found));
  }

  const server = createServer((request, response) => {
    const [, route, name = ''] = (request.url ?? '').split(/[/?]/);
    // A sender that is killed halfway through its request has asked for nothing.
    if (route === 'write') write(name as Tool, request, response).catch(() => response.destroy());
    else if (route === 'lookup') lookUp(name, response);
    else answer(response, 200, { version: 1 });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    writes,
    close: () => server.close().closeAllConnections(),
  };
}
