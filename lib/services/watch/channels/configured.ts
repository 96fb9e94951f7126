import { same } from '@/lib/core/canonical';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { type ChannelEntry, credentialsOfChannel } from '@/lib/domain/config/channels';
import type { Config } from '@/lib/domain/config/schema';
import { readConfig } from '@/lib/log/config-versions';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { fillAddress } from './fill-address';
import { deleteChannel, storeChannel } from './store';

// A channel of the configuration has a row like any other, which is written again in the commit that changes its
// entry or one of its credentials. So whatever sends or listens knows of one sort of channel.

async function storeEntry(gate: Gate, tx: Transaction, now: Date, tenant_id: string, settings: ChannelEntry) {
  const kept = await tx.channel.findUnique({ where: { tenant_id_name: { tenant_id, name: settings.name } } });
  const { address, lacks } = await fillAddress(gate.vault, tx, tenant_id, settings);
  const isNewAddress = kept?.kind !== settings.kind || !same(address, addressOf(gate, kept));
  const channel = { settings, address, isIncomplete: lacks.length > 0, isNewAddress, kept };
  return storeChannel(gate, tx, now, tenant_id, channel);
}

/** Inside `changeTenant`, with a new version of the configuration. */
export async function followConfig(
  gate: Gate,
  tx: Transaction,
  now: Date,
  { channels: before = [] }: Config,
  { channels: after = [], tenant }: Config,
): Promise<AdminEvent[]> {
  const events: AdminEvent[] = [];
  for (const { name } of before.filter((was) => !after.some((is) => is.name === was.name)))
    events.push(await deleteChannel(tx, tenant, name));
  for (const entry of after.filter((is) => !before.some((was) => same(was, is))))
    events.push(await storeEntry(gate, tx, now, tenant, entry));
  return events;
}

export async function configuredChannels(tx: Transaction, tenantId: string): Promise<ChannelEntry[]> {
  return (await readConfig(tx, tenantId))?.config.channels ?? [];
}

/** Inside `changeTenant`, once a credential has been set or revoked. What the log says of a channel stays true. */
export async function followCredential(
  gate: Gate,
  tx: Transaction,
  now: Date,
  tenantId: string,
  name: string,
) {
  for (const entry of await configuredChannels(tx, tenantId))
    if (credentialsOfChannel(entry).includes(name)) await storeEntry(gate, tx, now, tenantId, entry);
}

export async function channelWarnings(
  { vault, db }: Gate,
  { tenant, channels = [] }: Config,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const channel of channels)
    for (const name of (await fillAddress(vault, db.prisma, tenant, channel)).lacks)
      warnings.push(`channel ${channel.name} sends nothing until you run "trisluice credential set ${name}"`);
  return warnings;
}
