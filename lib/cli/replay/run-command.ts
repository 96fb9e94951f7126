import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { ERROR_STATUS, GateError, isGateError, messageOf } from '@/lib/core/errors';
import { apiSecretOf } from '@/lib/core/http';
import { newId } from '@/lib/core/ids';
import { parseJsonLeniently } from '@/lib/core/parse-json';
import { asProviderError, type ModelAnswer, responseOf } from '@/lib/domain/models/answer';
import { ENDPOINTS, routeOf } from '@/lib/domain/models/endpoints';
import type { ModelRequest } from '@/lib/domain/models/request';
import type { AgentRequest } from '@/lib/replay/stand-in';
import { replayEnvironment } from '@/lib/settings/child-environment';
import { steeringOf } from './steer-client';

const OUTPUT_KEPT = 4_000;

/** What stands in for the gate. It throws the `GateError` that the agent is to get. */
export interface Answering {
  answer(request: AgentRequest): unknown;
  answerModel(request: ModelRequest, headers: Headers): ModelAnswer | Promise<Response>;
  answerMcp?(request: Request): Promise<Response>;
}

export interface Ran {
  /** The end of what it printed. */
  output: string;
  timedOut: boolean;
  /** Its exit code or signal, unless it ended well. */
  failure?: string;
}

function problemOf(error: unknown): Response {
  const { code, message } = isGateError(error) ? error : new GateError('invalid_request', messageOf(error));
  const status = ERROR_STATUS[code];
  return Response.json({ status, code, detail: message }, { status });
}

export function appOf(standIn: Answering, key: string) {
  const app = new Hono().basePath('/api');
  app.use(async (c, next) => (apiSecretOf(c.req.raw) === key ? next() : c.text('Unauthorized', 401)));
  for (const endpoint of ENDPOINTS) {
    app.on(endpoint.method, `/v1${routeOf(endpoint)}`, async ({ req }) => {
      const text = (await req.text()) || undefined;
      const request = { endpoint, text, query: req.query(), model: req.param('model') };
      try {
        const answer = await standIn.answerModel(request, req.raw.headers);
        return answer instanceof Response ? answer : responseOf(answer);
      } catch (error) {
        return asProviderError(problemOf(error));
      }
    });
  }
  app.all('/mcp', (c) => standIn.answerMcp?.(c.req.raw) ?? c.notFound());
  app.all('/v1/*', async ({ req }) => {
    const body = parseJsonLeniently((await req.text()) || '{}');
    const path = new URL(req.url).pathname.slice('/api/v1'.length);
    return Response.json(
      standIn.answer({ method: req.method, path, body, waits: Number(req.query('wait')) > 0 }),
    );
  });
  return app.onError(problemOf);
}

/** Runs the agent with the stand-in as its gate, on loopback. */
export async function runCommand(
  [program = '', ...args]: string[],
  standIn: Answering,
  runId: string,
  timeoutSeconds: number,
): Promise<Ran> {
  const key = newId('replay');
  const server = serve({
    fetch: appOf(standIn, key).fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const child = spawn(program, [...args, ...(steeringOf(program)?.({ url, key }) ?? [])], {
    env: replayEnvironment({ url, key, runId }),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ran: Ran = { output: '', timedOut: false };
  for (const stream of [child.stdout, child.stderr]) {
    stream
      .setEncoding('utf8')
      .on('data', (text: string) => (ran.output = (ran.output + text).slice(-OUTPUT_KEPT)));
  }
  const timer = setTimeout(() => {
    ran.timedOut = true;
    child.kill('SIGKILL');
    // Its own children may hold these open.
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  }, timeoutSeconds * 1000);
  try {
    const [code, signal] = (await once(child, 'close')) as [number | null, string | null];
    return { ...ran, failure: code === 0 ? undefined : (signal ?? `exit code ${code}`) };
  } catch (cause) {
    throw new Error(`"${program}" could not be started: ${messageOf(cause)}.`, { cause });
  } finally {
    clearTimeout(timer);
    server.close();
    server.closeAllConnections();
  }
}
