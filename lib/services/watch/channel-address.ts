import { randomBytes } from 'node:crypto';
import { isUndefined, omitBy } from 'es-toolkit';
import type { ChannelSecret } from '@/lib/channels/channel';
import { CHANNELS, type ChannelKind } from '@/lib/domain/watch/channel-kinds';
import { GateError } from '@/lib/core/errors';
import { appUrl, NOT_AN_APP } from '@/lib/domain/watch/channel-settings';

const fault = (key: keyof ChannelSecret, message: string) =>
  new GateError('invalid_request', `${key}: ${message}`);

/**
 * A channel's address after an admin's change. What is not given is kept, but a new `url` keeps nothing, so that no
 * stored secret can be sent to another host. `made` is a secret that the gate has just made.
 */
export function addressAfter(
  kind: ChannelKind,
  given: Partial<ChannelSecret>,
  kept: ChannelSecret | undefined,
): { address: ChannelSecret; made?: string } {
  const { mails, app, secret: signs } = CHANNELS[kind];
  if (given.secret && !given.url && !app) throw fault('url', 'must be given again with a new secret');
  const made =
    given.url && signs === 'made' && !given.secret
      ? `whsec_${randomBytes(32).toString('base64')}`
      : undefined;
  const { url, ...rest }: Partial<ChannelSecret> = {
    url: app?.url,
    secret: made,
    ...(!given.url && kept),
    ...omitBy(given, isUndefined),
  };
  if (!url) throw fault('url', 'is required');
  const needed = mails ? (['from', 'to'] as const) : app ? (['app', 'secret', 'chat'] as const) : [];
  const lacking = needed.find((key) => !rest[key]);
  if (lacking) throw fault(lacking, kept ? 'must be given again with a new url' : 'is required');
  if (app && !app.id.test(rest.app ?? '')) throw fault('app', NOT_AN_APP);
  if (!app) return { address: { url, ...rest }, made };
  return { address: { url: appUrl(url), ...rest } };
}
