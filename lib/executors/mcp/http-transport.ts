import type { Readable } from 'node:stream';
import {
  isJSONRPCRequest,
  type JSONRPCRequest,
  type RequestId,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { attempt } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { Agent, type buildConnector, type Dispatcher, request } from 'undici';
import { markNumbers, rewriteJson } from '@/lib/core/exact-numbers';
import { LIMITS } from '@/lib/core/limits';
import { orAbort } from '@/lib/executors/job';
import { paced } from '@/lib/threads/paced';

const ENDPOINT_MS = 10_000;

/** The key in a request's `_meta`. */
export const OPERATION_ID = 'trisluice/operation_id';

/** No connection was made, so the request cannot have left. */
export class NotConnected extends Error {}

/** Each request gets a connection of its own, so that a kept one which went stale never puts a write in doubt. */
export function createMcpDispatcher(connector: buildConnector.connector): Dispatcher {
  return new Agent({
    pipelining: 0,
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: LIMITS.mcpMessageBytes,
    connect: (options, done) =>
      connector(options, (error, socket) => {
        if (error) done(new NotConnected(error.message, { cause: error }), null);
        else done(null, socket);
      }),
  });
}

export type Send = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** Stands in for `fetch`, which sends a request again after a 421. */
export async function sendOnce(
  dispatcher: Dispatcher,
  url: string | URL,
  init: RequestInit = {},
): Promise<Response> {
  const answer = await request(url, {
    dispatcher,
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    body: init.body as string | undefined,
    signal: init.signal,
    idempotent: false,
  });
  const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  const body = pacedBody(answer.body);
  return new Response([204, 205, 304].includes(answer.statusCode) ? null : body, {
    status: answer.statusCode,
    headers,
  });
}

function pacedBody(body: Readable): ReadableStream<Uint8Array> {
  // Its reader learns of a failure from the next piece that it asks for.
  const pieces = paced(body.on('error', () => undefined));
  return new ReadableStream({
    async pull(output) {
      const { done, value } = await pieces.next();
      if (done) output.close();
      else output.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}

export class HttpTransport extends StreamableHTTPClientTransport {
  /** For each of the server's questions, the operation on whose stream it came. The SDK does not tell. */
  readonly askedIn: LRUCache<RequestId, string>;

  constructor(url: string, headers: Record<string, string>, send: Send) {
    const askedIn = new LRUCache<RequestId, string>({ max: 1000 });
    function noteQuestion(line: string, sent: unknown) {
      if (typeof sent !== 'string' || !line.includes('"elicitation/create"')) return;
      const [, heard] = attempt(() => JSON.parse(line.slice('data:'.length)) as unknown);
      const operation = (JSON.parse(sent) as JSONRPCRequest).params?._meta?.[OPERATION_ID];
      if (isJSONRPCRequest(heard) && typeof operation === 'string') askedIn.set(heard.id, operation);
    }
    super(new URL(url), {
      requestInit: { headers, redirect: 'manual' },
      async fetch(to, init) {
        const response = await send(to, init);
        // A stream that broke off is taken up again by a request with no body.
        const mayHoldResult = typeof init?.body !== 'string' || init.body.includes(`"${OPERATION_ID}"`);
        if (!mayHoldResult) return response;
        return rewriteJson(response, (line) => {
          noteQuestion(line, init?.body);
          return markNumbers(line);
        });
      },
    });
    this.askedIn = askedIn;
  }

  /** Rejects once a call's stream ends, where the SDK would wait out the time. An answer that came first wins. */
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || !message.params?._meta?.[OPERATION_ID])
      return super.send(message, options);
    return new Promise((_resolve, reject) => {
      const onRequestStreamEnd = () => setImmediate(reject, new Error('The stream ended with no answer.'));
      super.send(message, { ...options, onRequestStreamEnd }).catch(reject);
    });
  }
}

/** The transport of 2024-11-05: requests are posted, and every answer comes on one stream, which is the session. */
export class SseTransport extends SSEClientTransport {
  private readonly stream: { open: boolean; bytes: number };

  constructor(url: string, headers: Record<string, string>, send: Send) {
    const stream = { open: true, bytes: 0 };
    super(new URL(url), {
      requestInit: { headers, redirect: 'manual' },
      fetch: async (to, init) => {
        const response = await send(to, init);
        if (init?.method === 'POST') return accepted(response);
        if (!response.ok || !response.body) return response;
        const counted = new TransformStream<Uint8Array, Uint8Array>({
          transform(chunk, output) {
            stream.bytes += chunk.length;
            output.enqueue(chunk);
          },
        });
        // The SDK would open another stream, of a session that was never greeted, and leave the calls waiting.
        const end = () => void setImmediate(() => void this.close());
        response.body.pipeTo(counted.writable).then(end, end);
        // The first event is an address, whose digits are no number.
        return rewriteJson(new Response(counted.readable, response), (line) =>
          /^data:\s*\{/.test(line) ? markNumbers(line) : line,
        );
      },
    });
    this.stream = stream;
  }

  /** The bound on a message holds for the whole stream, so it is given up while any result still has room. */
  get writable(): boolean {
    return this.stream.open && this.stream.bytes < LIMITS.mcpMessageBytes / 2;
  }

  /** The SDK would wait for ever to be told where to post. */
  override start(): Promise<void> {
    return orAbort(super.start(), AbortSignal.timeout(ENDPOINT_MS));
  }

  override close(): Promise<void> {
    this.stream.open = false;
    return super.close();
  }
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  const { status } = response;
  throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `It answered with HTTP ${status}.`, {
    status,
  });
}
