import type { ChannelSecret } from '@/lib/channels/channel';
import { compileEgress, endpointOf } from '@/lib/domain/policy/egress';

/** Those of Chrome, Firefox, Safari and Edge. */
const isBrowsers = compileEgress([
  'fcm.googleapis.com:443',
  '*.push.services.mozilla.com:443',
  '*.push.apple.com:443',
  '*.notify.windows.com:443',
]);

/** A browser's subscription. Whoever has all of it, and the gate's VAPID key, can write on that device's screen. */
export interface PushAddress extends ChannelSecret {
  keys: { p256dh: string; auth: string };
}

/**
 * Any person names their own address, where a channel's is an admin's. So it must be a known push service's, and
 * only one that the operator has listed may be private.
 */
export function reachOfPush(url: string, listed: string[]): Pick<ChannelSecret, 'allow_private'> | undefined {
  const endpoint = endpointOf(url);
  if (compileEgress(listed)(endpoint)) return { allow_private: true };
  return url.startsWith('https://') && isBrowsers(endpoint) ? {} : undefined;
}
