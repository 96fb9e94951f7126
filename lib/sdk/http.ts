import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { messageOf, type ErrorCode, type FieldIssue } from '@/lib/core/errors';
import { isJsonObject } from '@/lib/core/json';
import { hasCode, TrisluiceError } from './errors';
import { traceHeader } from './traceparent';
import { pause, type GateRequest, type Transport } from './transport';

const PASSING_STATUSES = [502, 503, 504];
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2_000;
/** A connection that stays silent for this long beyond the request's `wait` is taken for dead. */
const SILENCE_MS = 60_000;

export interface Connection {
  url: string;
  key: string;
  retryMs: number;
}

export function httpTransport(connection: Connection): Transport {
  return async <Answer>(request: GateRequest) => {
    let giveUpAt: number | undefined;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      try {
        return answerOf(await exchange(connection, request)) as Answer;
      } catch (error) {
        giveUpAt ??= performance.now() + connection.retryMs;
        const leftMs = giveUpAt - performance.now();
        if (!hasCode(error, 'unreachable', 'unavailable') || leftMs <= 0) throw error;
        // Agents that lost the gate together must not all come back together.
        await pause(Math.min(leftMs, (pauseMs * (1 + Math.random())) / 2), request.signal);
      }
    }
  };
}

async function exchange(
  { url, key }: Connection,
  { method, path, body, waitSeconds, questions, signal }: GateRequest,
) {
  signal?.throwIfAborted();
  const sent = typeof body === 'string' ? body : JSON.stringify(body);
  // `fetch` takes several times as long over each request.
  const send = /^https/i.test(url) ? httpsRequest : httpRequest;
  const query = waitSeconds ? `?wait=${waitSeconds}${questions ? '&questions=true' : ''}` : '';
  const request = send(`${url}/api/v1${path}${query}`, {
    method,
    headers: {
      authorization: `Bearer ${key}`,
      ...(body && { 'content-type': 'application/json' }),
      ...traceHeader(),
    },
  });
  const abort = () => request.destroy(new Error('no answer in time'));
  const timer = setTimeout(abort, (waitSeconds ?? 0) * 1000 + SILENCE_MS);
  signal?.addEventListener('abort', abort);
  try {
    return await new Promise<{ url: string; status: number; text: string }>((resolve, reject) => {
      request.on('error', reject).end(sent);
      request.on('response', (response) => {
        let text = '';
        response
          .setEncoding('utf8')
          .on('error', reject)
          .on('data', (part: string) => (text += part));
        response.on('end', () => resolve({ url, status: response.statusCode ?? 0, text }));
      });
    });
  } catch (cause) {
    signal?.throwIfAborted();
    const why = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause) || 'no connection';
    throw new TrisluiceError('unreachable', `Trisluice did not answer at ${url}: ${why}.`, { cause });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

function answerOf({ url, status, text }: { url: string; status: number; text: string }): object {
  const body = objectIn(text);
  if (body && status >= 200 && status < 300) return body;
  const { code, detail, issues } = (body ?? {}) as {
    code?: ErrorCode;
    detail?: string;
    issues?: FieldIssue[];
  };
  if (PASSING_STATUSES.includes(status)) {
    throw new TrisluiceError('unavailable', detail ?? `${url} answered HTTP ${status}.`, { status });
  }
  if (code && detail) throw new TrisluiceError(code, detail, { status, issues });
  throw new TrisluiceError(
    'unexpected_response',
    `${url} answered HTTP ${status}, and not as Trisluice does.`,
    { status },
  );
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
