import type { Exchange, HttpRequest } from './http-exchange';
import { PLAIN_HEADERS } from './http-request';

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
  if (status < 307) return { method: 'GET', url, headers };
  return { ...request, url, headers: contentType ? { ...headers, 'content-type': contentType } : headers };
}
