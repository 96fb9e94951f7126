import type { Channel, Delivery } from '@/lib/db/generated/client';
import { GAP_MS, labelOf, type ChannelSecret } from '@/lib/domain/notify/channel';
import type { ChannelKind, Notice } from '@/lib/domain/notify/notice';
import { messageFor } from '@/lib/domain/notify/words';
import type { Gate } from './gate';
const CHANNELS_AT_ONCE = 20;
/** A turn ends before its lease does. If the node dies, another takes the channel after this long. */
const LEASE_MS = 60_000;
const TURN_MS = 20_000;
const DIGEST_NOTICES = 1_000;
const WEBHOOKS_A_TURN = 50;
const RETRY_MS = { first: 5_000, longest: 11 * 60_000 };

const CLAIM = `
  UPDATE channels SET free_at = $2 WHERE (tenant_id, name) IN (
    SELECT tenant_id, name FROM channels c WHERE free_at <= $1 AND retry_at <= $1 AND EXISTS (
      SELECT 1 FROM deliveries d WHERE d.tenant_id = c.tenant_id AND d.channel = c.name AND d.status IN ('waiting', 'failed'))
    ORDER BY free_at LIMIT ${CHANNELS_AT_ONCE} FOR UPDATE SKIP LOCKED)
  RETURNING *`;

/** Gives each channel that has something to send, and may send now, a turn. Resolves with those turns. */
export async function startDeliveries(gate: Gate): Promise<Promise<unknown>[]> {
  const now = gate.clock.now();
  const { rows } = await gate.db.pool.query<Channel>(CLAIM, [new Date(now), new Date(now + LEASE_MS)]);
  return rows.map((channel) =>
    gate.background.run('notify a channel', { tenant_id: channel.tenant_id, channel: channel.name }, () =>
      takeTurn(gate, channel),
    ),
  );
}

/** A chat or a mailbox gets all that waits as one message. A webhook gets each notice by itself. */
async function takeTurn(gate: Gate, channel: Channel): Promise<void> {
  const { prisma } = gate.db;
  const { tenant_id, name } = channel;
  const kind = channel.kind as ChannelKind;
  const own = { tenant_id, channel: name };
  const waiting = await prisma.delivery.findMany({
    where: { ...own, status: { in: ['waiting', 'failed'] } },
    // One that a receiver always refuses must not hold up the rest.
    orderBy: kind === 'webhook' ? [{ attempts: 'asc' }, { created_at: 'asc' }] : { created_at: 'asc' },
    take: kind === 'webhook' ? WEBHOOKS_A_TURN : DIGEST_NOTICES,
  });

  const endsAt = performance.now() + TURN_MS;
  let error: string | undefined;
  for (const batch of kind === 'webhook' ? waiting.map((one) => [one]) : [waiting]) {
    if (batch.length === 0 || error || performance.now() > endsAt || gate.background.closing) break;
    error = await send(gate, channel, batch);
    const outcome = error
      ? { status: 'failed', error }
      : { status: 'sent', error: null, sent_at: new Date(gate.clock.now()) };
    const where = { ...own, id: { in: batch.map(({ id }) => id) } };
    await prisma.delivery.updateMany({ where, data: { ...outcome, attempts: { increment: 1 } } });
  }

  const now = gate.clock.now();
  const waitMs = error ? Math.min(RETRY_MS.first * 2 ** Math.min(channel.failures, 10), RETRY_MS.longest) : 0;
  await prisma.channel.updateMany({
    where: { tenant_id, name },
    data: {
      failures: error ? channel.failures + 1 : 0,
      retry_at: new Date(now + waitMs),
      free_at: new Date(now + GAP_MS[kind]),
    },
  });
}

async function send(gate: Gate, channel: Channel, batch: Delivery[]): Promise<string | undefined> {
  const secret = gate.vault.valueOf({ ...labelOf(channel), sealed: channel.sealed });
  if (secret === undefined)
    return 'This node’s vault key does not open the channel’s address. Set the channel again.';
  const [to, kind] = [JSON.parse(secret) as ChannelSecret, channel.kind as ChannelKind];
  const notices = batch.map(({ notice }) => JSON.parse(notice) as Notice);
  const { tenant_id: tenant, locale } = channel;
  if (kind !== 'webhook') {
    const message = messageFor(notices, { tenant, locale, publicUrl: gate.publicUrl, now: gate.clock.now() });
    return gate.executors.channels.send(to, { kind, message });
  }
  const [{ id, created_at }, { type, path, ...data }] = [batch[0] as Delivery, notices[0] as Notice];
  const event = { type, timestamp: created_at, data: { tenant, ...data, url: gate.publicUrl + path } };
  return gate.executors.channels.send(to, { kind, id, event });
}
