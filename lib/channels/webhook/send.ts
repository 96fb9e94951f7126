import { Webhook } from 'standardwebhooks';
import type { Bulletin, Send } from '@/lib/channels/channel';

export const webhook: Send<Bulletin> = async ({ secret = '' }, { id, event }, post) => {
  const at = new Date();
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, at, JSON.stringify(event)),
  };
  await post(event, { headers });
  return undefined;
};
