import { messageOf } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import { INLINE_CREDENTIAL } from '@/lib/domain/config/credentials/references';
import { CONTROL_CHARACTER, type Placed, placeParams } from '@/lib/domain/executors/http/place-params';
import { bearerCredential } from '@/lib/domain/executors/http/schema';
import { URL_HOLE } from '@/lib/domain/executors/http/url';
import type { Executor } from '@/lib/domain/executors/kinds';
import { asText, renderValue } from '@/lib/domain/policy/template';
import type { Job } from '@/lib/executors/job';
import type { Credentials } from '@/lib/outbound/credentials';
import { type Exchange, type HttpRequest, PLAIN_HEADERS } from '@/lib/outbound/http';
import { invalid, notSent, Refused } from '@/lib/outbound/refused';
import { encodeBody } from './body';

const PARTS = /^(?<origin>[^/]*\/\/[^/?#]*)(?<path>[^?#]*)(?:\?(?<query>[^#]*))?/;
/** What a server would resolve to another place than the registration names. */
const MOVES_THE_PATH = /^(\.|%2e){0,2}$/i;

/** Header values are written a byte a character. */
const asBytes = (text: string) => Buffer.from(text).toString('latin1');

function fillUrl(template: string, params: JsonObject, placed: Placed, credentials: Credentials): URL {
  const { origin = '', path = '', query = '' } = PARTS.exec(template)?.groups ?? {};
  const used = new Set<string>();

  const fill = (part: string) =>
    part.replace(URL_HOLE, (hole, name: string) => {
      const [, credential] = [...hole.matchAll(INLINE_CREDENTIAL)][0] ?? [];
      const filled = credential
        ? encodeURIComponent(credentials.valueOf({ credential }))
        : placed.holes.get(name);
      if (filled !== undefined) return filled;
      const value = Object.hasOwn(params, name) ? params[name] : undefined;
      if (value === undefined || typeof value === 'object') {
        throw invalid(`The parameter "${name}" must be a string, a number or a boolean.`);
      }
      used.add(name);
      return encodeURIComponent(value);
    });

  const segments = path.split('/').map((segment) => {
    const filled = fill(segment);
    if (filled === segment || !MOVES_THE_PATH.test(filled)) return filled;
    const names = [...segment.matchAll(URL_HOLE)].map(([, name]) => `"${name}"`).join(' and ');
    throw invalid(`The parameter ${names} must not be empty, "." or "..".`);
  });

  const pairs = query === '' ? [] : [fill(query)];
  const fixed = new URLSearchParams(pairs[0]);
  for (const pair of placed.query) pairs.push(pair.join('='));
  for (const [name, value] of Object.entries(placed.unplaced)) {
    if (used.has(name)) continue;
    if (fixed.has(name)) throw invalid(`The tool sets "${name}" itself. Leave that parameter out.`);
    for (const item of Array.isArray(value) ? value : [value]) {
      pairs.push(`${encodeURIComponent(name)}=${encodeURIComponent(asText(item))}`);
    }
  }
  return new URL(`${origin}${segments.join('/')}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`);
}

/** The request to send, or why there can be none. */
export function buildRequest(
  job: Job,
  executor: Executor<'http'>,
  credentials: Credentials,
): HttpRequest | Outcome {
  const { method } = executor;
  const render = (template: Json) => renderValue(template, job);
  try {
    const placed = placeParams(executor, job.params);
    const [issue] = placed.issues;
    if (issue) throw invalid(`The parameter "${issue.path[0]}" ${issue.message}.`);
    const url = fillUrl(executor.url, job.params, placed, credentials);
    const headers = { ...PLAIN_HEADERS };
    if (job.traceparent) headers.traceparent = job.traceparent;
    const bearer = bearerCredential(executor);
    if (bearer)
      headers.authorization = credentials.valueOf({ credential: bearer, prefix: 'Bearer ' }, 'authorization');
    for (const [name, template] of Object.entries(executor.headers)) {
      if (typeof template !== 'string') {
        headers[name.toLowerCase()] = credentials.valueOf(template, name);
        continue;
      }
      const value = asText(render(template));
      if (CONTROL_CHARACTER.test(value))
        throw invalid('A value that goes into a header holds a line break or a control character.');
      headers[name.toLowerCase()] = asBytes(value);
    }
    for (const [name, value] of placed.headers) headers[name.toLowerCase()] = asBytes(value);
    if (placed.cookies.length > 0)
      headers.cookie = [headers.cookie ?? [], placed.cookies.map((pair) => pair.join('='))].flat().join('; ');
    headers['idempotency-key'] = job.operationId;

    const value = executor.body === undefined ? placed.body : render(executor.body);
    if (value === undefined) return { method, url, headers };
    const { body, type } = encodeBody(value, executor, headers['content-type']);
    return { method, url, headers: { ...headers, 'content-type': type }, body };
  } catch (error) {
    if (error instanceof Refused) return error.outcome;
    return notSent(
      'rule_error',
      `The request could not be made from these parameters (${messageOf(error)}).`,
    );
  }
}

const REDIRECTS = [301, 302, 303, 307, 308];

/**
 * The request that an answer asks for next, if it does. Another origin gets none of the registration's headers,
 * since any of them may be a secret, and they do not come back if a later redirect does.
 */
export function redirectOf(
  request: HttpRequest,
  { status, location }: NonNullable<Exchange['response']>,
): HttpRequest | undefined {
  if (!REDIRECTS.includes(status) || !location || !URL.canParse(location, request.url)) return undefined;
  const url = new URL(location, request.url);
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return undefined;

  const { 'content-type': contentType, ...others } = request.headers;
  const headers = url.origin === request.url.origin ? others : { ...PLAIN_HEADERS };
  if (status < 307) return { method: request.method === 'HEAD' ? 'HEAD' : 'GET', url, headers };
  return { ...request, url, headers: contentType ? { ...headers, 'content-type': contentType } : headers };
}
