import { isUndefined, omitBy, pick } from 'es-toolkit';
import type { ChannelSecret } from '@/lib/channels/channel';
import type { Transaction } from '@/lib/db/database';
import { type ChannelEntry, credentialsOfChannel, originOf, urlOf } from '@/lib/domain/config/channels';
import { goesTo, hostDestination } from '@/lib/domain/config/credentials/destinations';
import { INLINE_CREDENTIAL } from '@/lib/domain/config/credentials/references';
import { SHARED, type Terms } from '@/lib/domain/config/credentials/terms';
import { CHANNELS } from '@/lib/domain/watch/channel-kinds';
import { appUrl, NOT_AN_APP, SIGNING_SECRET } from '@/lib/domain/watch/channel-settings';
import type { Vault } from '@/lib/outbound/vault';

/** Why a value cannot stand where the channel names this credential. */
export function valueFault(channel: ChannelEntry, credential: string, value: string): string | undefined {
  const { app, secret: signs } = CHANNELS[channel.kind];
  const isAt = (place: ChannelEntry['secret']) =>
    typeof place === 'object' && place.credential === credential;
  if (isAt(channel.app) && !app?.id.test(value.trim())) return NOT_AN_APP;
  if (isAt(channel.secret) && signs === 'made' && !SIGNING_SECRET.test(value.trim()))
    return 'must be "whsec_" and at least 24 bytes in base64';
  if (urlOf(channel).includes(`{credential:${credential}}`) && /^\s*(https?|smtps?):\/\//i.test(value))
    return 'must be only the part of the URL that the credential stands for';
  return undefined;
}

/** A channel's address with its credentials' values. Each of those that it `lacks` is left empty. */
export async function fillAddress(
  vault: Vault,
  tx: Transaction,
  tenant_id: string,
  channel: ChannelEntry,
): Promise<{ address: ChannelSecret; lacks: string[] }> {
  const { mails, app } = CHANNELS[channel.kind];
  const names = credentialsOfChannel(channel);
  const values = new Map<string, string>();
  for (const row of await tx.credential.findMany({
    where: { tenant_id, name: { in: names }, owner_id: SHARED },
  })) {
    const [terms, value] = [JSON.parse(row.terms) as Terms, vault.valueOf(row)];
    // An OAuth client's secret is for its token endpoint alone.
    const mayGo = !terms.oauth && goesTo(terms, hostDestination(originOf(channel)));
    if (value && mayGo && !valueFault(channel, row.name, value)) values.set(row.name, value);
  }
  const valueAt = (place: ChannelEntry['secret']) =>
    typeof place === 'object' ? values.get(place.credential)?.trim() : place;
  const url = urlOf(channel).replace(INLINE_CREDENTIAL, (_, credential: string) =>
    // A password is taken as it is. The secret part of Slack's address is several segments of its path.
    mails
      ? encodeURIComponent(values.get(credential) ?? '')
      : encodeURIComponent(valueAt({ credential }) ?? '').replaceAll('%2F', '/'),
  );
  const rest = {
    ...pick(channel, ['from', 'to', 'chat', 'allow_private']),
    secret: valueAt(channel.secret),
    app: valueAt(channel.app),
  };
  return {
    address: { ...omitBy(rest, isUndefined), url: app ? appUrl(url) : url },
    lacks: names.filter((name) => !values.has(name)),
  };
}
