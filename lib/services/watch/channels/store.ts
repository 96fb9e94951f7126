import { pick } from 'es-toolkit';
import { appKeyOf } from '@/lib/channels/app';
import { type ChannelSecret, labelOf, NO_ADDRESS } from '@/lib/channels/channel';
import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import type { Transaction } from '@/lib/db/database';
import type { Channel } from '@/lib/db/generated/client';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { CHANNELS, isApp } from '@/lib/domain/watch/channel-kinds';
import type { ChannelSettings } from '@/lib/domain/watch/channel-settings';
import { stopOwingOthers } from '@/lib/queries/watch/sweeps';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { UNDELIVERED } from '@/lib/services/watch/list-channels';

interface NewChannel {
  settings: ChannelSettings;
  address: ChannelSecret;
  /** Its address lacks a credential, and is not stored. What it is sent waits. */
  isIncomplete?: boolean;
  /** How an address has fared is forgotten only with that address. */
  isNewAddress: boolean;
  kept: Channel | null;
}

/** Inside `changeTenant`. */
export async function storeChannel(
  gate: Gate,
  tx: Transaction,
  now: Date,
  tenant_id: string,
  { settings, address, isIncomplete, isNewAddress, kept }: NewChannel,
): Promise<AdminEvent> {
  const { name, kind, locale, topics, groups, risk_levels, decides } = settings;
  if (!kept && (await tx.channel.count({ where: { tenant_id, user_id: null } })) >= LIMITS.channels)
    throw new GateError('wrong_state', `A tenant has at most ${LIMITS.channels} channels.`);
  const key = { tenant_id, name };
  const app_key = isApp(kind) && !isIncomplete ? appKeyOf(kind, address) : null;
  const shown = CHANNELS[kind].mails ? (address.to ?? []).join(', ') : new URL(address.url).host;
  const sealed = isIncomplete
    ? { sealed: NO_ADDRESS, key_id: '' }
    : kept?.kind === kind && same(address, addressOf(gate, kept))
      ? pick(kept, ['sealed', 'key_id'])
      : await gate.vault.seal(tx, labelOf({ ...key, kind }), JSON.stringify(address));
  const routing = { topics, groups, risk_levels };
  const row = {
    ...{ kind, locale, ...routing, ...sealed, shown, app_key, decides, retry_at: now },
    ...(isNewAddress && { failures: 0, delivered_at: null, feed_error: null }),
  };
  const create = { ...key, failures: 0, ...row, free_at: now };
  await tx.channel.upsert({ where: { tenant_id_name: key }, create, update: row });

  await stopOwingOthers(tx, tenant_id, name, address.to);
  if (app_key !== kept?.app_key) await tx.chatMessage.deleteMany({ where: { tenant_id, channel: name } });
  const refused = { tenant_id, channel: name, status: 'failed' };
  await tx.delivery.updateMany({ where: refused, data: { retry_at: null } });
  return {
    event_type: 'channel_set',
    payload: { name, kind, shown, ...routing, ...(isApp(kind) && { decides }) },
  };
}

/** Inside `changeTenant`. */
export async function deleteChannel(tx: Transaction, tenant_id: string, name: string): Promise<AdminEvent> {
  if ((await tx.channel.deleteMany({ where: { tenant_id, name } })).count === 0)
    throw new GateError('not_found', 'There is no such channel.');
  await tx.chatMessage.deleteMany({ where: { tenant_id, channel: name } });
  const { count } = await tx.delivery.deleteMany({
    where: { tenant_id, channel: name, status: UNDELIVERED },
  });
  return { event_type: 'channel_removed', payload: { name, undelivered: count } };
}
