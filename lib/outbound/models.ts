import { type Dispatcher, request } from 'undici';
import { hostDestination } from '@/lib/domain/config/credentials/destinations';
import type { Mask } from '@/lib/domain/config/credentials/mask';
import type { Endpoint, Provider } from '@/lib/domain/models/endpoints';
import type { Caller } from './caller';
import type { CredentialSource } from './credentials';
import { reachOf } from './egress';
import { type HttpClients, PLAIN_HEADERS } from './http';
import { refusalIn, Refused } from './refused';

/** The providers' own clients wait as long. */
const SILENCE_MS = 600_000;
const TOTAL_MS = 7_200_000;

/** `sends` leaves out the headers that choose an account: the credential's owner has chosen that. */
const PROVIDERS: Record<Provider, { header: string; prefix: string; sends: RegExp }> = {
  openai: {
    header: 'authorization',
    prefix: 'Bearer ',
    sends:
      /^(openai-beta|originator|(session|thread)[-_]id|x-client-request-id|x-codex-.+|x-openai-subagent)$/,
  },
  anthropic: { header: 'x-api-key', prefix: '', sends: /^anthropic-(?!workspace|organization)/ },
};

const PASSED_BACK =
  /^(content-type|retry-after(-ms)?|x-should-retry|(x-|apim-)?request-id|(x|anthropic)-ratelimit-.+|openai-(model|processing-ms|version)|x-codex-.+|x-reasoning-included)$/;

export interface ModelJob {
  tenantId: string;
  caller: Caller;
  endpoint: Endpoint;
  upstream: { url: string; credential?: string };
  /** After the upstream's own. */
  path: string;
  query: Record<string, string>;
  body?: string;
  /** All of the agent's. Only those that the provider needs are sent. */
  headers: Headers;
  traceparent?: string;
}

export interface ModelReply {
  status: number;
  /** Those that the agent may see, masked. */
  headers: Record<string, string>;
  /** As it arrives, and not yet masked: a credential may be split between two chunks. */
  chunks: AsyncIterable<string>;
  mask: Mask;
  /** Hangs up, and `chunks` throws. */
  close(): void;
}

/** Sends one request to a model's provider, under the context's egress and with its credential. Throws `Refused`. */
export async function askModel(
  clients: HttpClients,
  source: CredentialSource,
  job: ModelJob,
): Promise<ModelReply> {
  const { tenantId, caller, endpoint, upstream } = job;
  const { url, credential } = upstream;
  const reach = reachOf(caller.context.network_egress, url);
  if (!reach)
    throw new Refused('host_not_allowed', 'The context’s network_egress does not list the model’s host.');
  const credentials = await source.fetch({
    tenantId,
    caller,
    names: credential ? [credential] : [],
    destination: hostDestination(url),
  });
  const { header, prefix } = keyHeaderOf(endpoint.provider);
  const authorisation = credential ? { [header]: credentials.valueOf({ credential, prefix }, header) } : {};
  return sendToProvider(job, { dispatcher: clients.kept[reach], authorisation, mask: credentials.mask });
}

export const keyHeaderOf = (provider: Provider) => PROVIDERS[provider];

export async function sendToProvider(
  job: Omit<ModelJob, 'tenantId' | 'caller'>,
  {
    dispatcher,
    authorisation,
    mask,
  }: { dispatcher: Dispatcher; authorisation: Record<string, string>; mask: Mask },
): Promise<ModelReply> {
  const { endpoint, upstream } = job;
  const { sends } = PROVIDERS[endpoint.provider];
  const address = new URL(upstream.url);
  address.pathname = address.pathname.replace(/\/+$/, '') + job.path;
  for (const [name, value] of Object.entries(job.query))
    if (!address.searchParams.has(name)) address.searchParams.set(name, value);

  const { statusCode, headers, body } = await request(address, {
    dispatcher,
    method: endpoint.method,
    headers: {
      ...PLAIN_HEADERS,
      ...Object.fromEntries([...job.headers].filter(([name]) => sends.test(name))),
      ...(job.traceparent && { traceparent: job.traceparent }),
      'accept-encoding': 'identity',
      ...(job.body !== undefined && { 'content-type': 'application/json' }),
      ...authorisation,
    },
    body: job.body,
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    signal: AbortSignal.timeout(TOTAL_MS),
  }).catch((error: unknown) => {
    throw refusalIn(error) ?? new Refused('target_unreachable', 'The model’s provider did not answer.');
  });

  async function* chunks() {
    const decoder = new TextDecoder();
    for await (const chunk of body as AsyncIterable<Buffer>) yield decoder.decode(chunk, { stream: true });
  }
  const passed = Object.entries(headers).filter(([name]) => PASSED_BACK.test(name));
  return {
    status: statusCode,
    headers: Object.fromEntries(passed.map(([name, value]) => [name, mask(String(value))])),
    chunks: chunks(),
    mask,
    close: () => void body.on('error', () => undefined).destroy(),
  };
}
