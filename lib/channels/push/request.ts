import type { HttpRequest } from '@/lib/outbound/http';
import type { PushMessage } from '@/lib/views/watch/push-message';
import type { PushAddress } from './address';

export interface Vapid {
  subject: string;
  publicKey: string;
  privateKey: string;
}

/** The library encrypts (RFC 8291) and signs (RFC 8292). It sends nothing, since its connections are not guarded. */
export async function pushRequest(
  { url, keys }: PushAddress,
  { seconds, ...shown }: PushMessage,
  vapidDetails: Vapid,
): Promise<HttpRequest> {
  const { generateRequestDetails } = await import('web-push');
  const options = { vapidDetails, TTL: seconds, urgency: 'high' } as const;
  const { headers, body } = generateRequestDetails({ endpoint: url, keys }, JSON.stringify(shown), options);
  const texts = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]);
  return {
    method: 'POST',
    url: new URL(url),
    headers: Object.fromEntries(texts) as HttpRequest['headers'],
    body,
  };
}
