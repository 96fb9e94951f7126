import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import type { GateNode } from './node';

/** Longer than the gate takes to call a silent database down, and shorter than a node's pause. */
const TIMEOUT_MS = 8_000;
const RETRY_MS = 250;
const GIVE_UP_MS = 180_000;

export interface Reply<Body> {
  status: number;
  body: Body & { code?: string };
}

/** One try at a request. It has no status if no answer came. */
export interface Try {
  startedMs: number;
  endedMs: number;
  status?: number;
}

export interface Sending {
  /** The node that is tried first. */
  node?: number;
  /** By default, whichever goes with having a body or none. */
  method?: 'DELETE';
  headers?: Record<string, string>;
  timeoutMs?: number;
  /** Another way to learn the answer has worked, so there is no more trying. */
  signal?: AbortSignal;
  /** Statuses that the caller deals with. Any other of 400 or more, but 503, is thrown. */
  expected?: number[];
}

/** One holder of a key or token. With no answer, or a 503, it sends the same request to the next node. */
export class Client {
  readonly tries: Try[] = [];

  constructor(
    private readonly nodes: GateNode[],
    private readonly secret: string,
  ) {}

  async get<Body>(path: string, sending?: Sending): Promise<Body> {
    return (await this.send<Body>(`/api/v1${path}`, undefined, sending)).body;
  }

  async post<Body>(path: string, body: object, sending?: Sending): Promise<Body> {
    return (await this.send<Body>(`/api/v1${path}`, body, sending)).body;
  }

  async send<Body>(path: string, body?: object, sending: Sending = {}): Promise<Reply<Body>> {
    const giveUpAt = Date.now() + GIVE_UP_MS;
    for (let turn = sending.node ?? 0; Date.now() < giveUpAt; turn++) {
      const url = this.nodes[turn % this.nodes.length]?.url;
      const reply = url ? await this.try<Body>(url + path, body, sending) : undefined;
      if (reply && reply.status !== 503) {
        if (reply.status < 400 || sending.expected?.includes(reply.status)) return reply;
        throw new Error(`${path} answered ${reply.status} ${reply.body.code}`);
      }
      await sleep(RETRY_MS / this.nodes.length, undefined, { signal: sending.signal });
    }
    throw new Error(`${path} had no answer in ${GIVE_UP_MS / 1000} s`);
  }

  private async try<Body>(
    url: string,
    body: object | undefined,
    { method, headers, timeoutMs = TIMEOUT_MS }: Sending,
  ) {
    const startedMs = Date.now();
    const raw = await request(url, {
      method: method ?? (body ? 'POST' : 'GET'),
      headersTimeout: 0,
      headers: { authorization: `Bearer ${this.secret}`, 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    })
      .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
      .catch(() => undefined);
    const reply = raw && (url.endsWith('/api/mcp') && raw.status === 200 ? fromMcp : fromHttp)<Body>(raw);
    this.tries.push({ startedMs, endedMs: Date.now(), status: reply?.status });
    return reply;
  }
}

type Raw = { status: number; text: string };

function fromHttp<Body>({ status, text }: Raw): Reply<Body> {
  return { status, body: JSON.parse(text) };
}

/** The gate's account of a tool call. MCP has no status codes for a tool's errors, so they get those of HTTP. */
function fromMcp<Body>({ text }: Raw): Reply<Body> {
  const message = JSON.parse(/^data: (.+)$/m.exec(text)?.[1] ?? text);
  const body = message.result?._meta?.trisluice ?? { code: JSON.stringify(message) };
  return { status: body.status ? 200 : body.code === 'unavailable' ? 503 : 500, body };
}
