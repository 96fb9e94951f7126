import { type ChannelSecret, labelOf, NO_ADDRESS, type Undelivered } from '@/lib/channels/channel';
import { isAboutMessage, pauseAfter, retryAt } from '@/lib/channels/retry';
import type { Channel, Delivery } from '@/lib/db/generated/client';
import { type ChannelKind, CHANNELS, FEED, isApp } from '@/lib/domain/watch/channel-kinds';
import { type Notice, urgedIn } from '@/lib/views/watch/notice';
import { messageFor } from '@/lib/views/watch/notice-words';
import type { Gate } from './gate';
import { push } from './push';
import { sendFeed } from './send-feed';

const CHANNELS_AT_ONCE = 20;
/** A turn ends before its lease does. If the node dies, another takes the channel after this long. */
const LEASE_MS = 60_000;
const TURN_MS = 20_000;
const DIGEST_NOTICES = 1_000;
const SINGLES_A_TURN = 50;

const unaddressed = ({ sealed }: Channel) => ({
  error:
    sealed === NO_ADDRESS
      ? 'A credential that the channel needs is not set for it.'
      : 'This node’s vault key does not open the channel’s address. Set the channel, or its credential, again.',
});

const CLAIM = `
  UPDATE channels SET free_at = $2 WHERE (tenant_id, name) IN (
    SELECT tenant_id, name FROM channels c WHERE free_at <= $1 AND retry_at <= $1 AND (app_key IS NOT NULL) = $3 AND (EXISTS (
      SELECT 1 FROM deliveries d WHERE d.tenant_id = c.tenant_id AND d.channel = c.name
        AND ((d.status IN ('waiting', 'failed') AND d.retry_at IS NULL)
          OR (d.status IN ('failed', 'partial') AND d.retry_at <= $1)))
      OR ('${FEED}' = ANY(topics) AND feed_position < (SELECT max(size) FROM seals s WHERE s.tenant_id = c.tenant_id)))
    ORDER BY free_at LIMIT ${CHANNELS_AT_ONCE} FOR UPDATE SKIP LOCKED)
  RETURNING *`;

/** How a chat app is sent its notices. That takes a request's card, which is for the services to make. */
export interface AppSender {
  /** Which of those that wait make the next message. */
  next(gate: Gate, channel: Channel, waiting: Delivery[]): Promise<Delivery[]>;
  send(gate: Gate, channel: Channel, to: ChannelSecret, notices: Notice[]): Promise<Undelivered | undefined>;
}

/** Gives a turn to each channel that has something to send and may send now: the chat apps, or the rest. Resolves with those turns. */
export async function startDeliveries(gate: Gate, apps?: AppSender): Promise<Promise<unknown>[]> {
  const now = gate.clock.now();
  const { rows } = await gate.db.pool.query<Channel>(CLAIM, [
    new Date(now),
    new Date(now + LEASE_MS),
    apps !== undefined,
  ]);
  return rows.map((channel) =>
    gate.background.run('notify a channel', { tenant_id: channel.tenant_id, channel: channel.name }, () =>
      takeTurn(gate, channel, apps),
    ),
  );
}

export function addressOf(gate: Gate, channel: Channel): ChannelSecret | undefined {
  if (channel.sealed === NO_ADDRESS) return undefined;
  const secret = gate.vault.valueOf({ ...labelOf(channel), sealed: channel.sealed });
  return secret === undefined ? undefined : (JSON.parse(secret) as ChannelSecret);
}

const missedBy = ({ deferred, refused }: Delivery) => JSON.stringify([deferred, refused]);

async function batchesFor(gate: Gate, channel: Channel, apps?: AppSender): Promise<Delivery[][]> {
  const { tenant_id, name, kind } = channel;
  const { delivery } = gate.db.prisma;
  const { singly } = CHANNELS[kind as ChannelKind];
  const own = { tenant_id, channel: name };
  const isDue = { retry_at: { lte: new Date(gate.clock.now()) } };
  const waiting = await delivery.findMany({
    where: { ...own, status: { in: ['waiting', 'failed'] }, OR: [{ retry_at: null }, isDue] },
    // One that always takes the receiver down must not hold up the rest.
    orderBy: singly || apps ? [{ attempts: 'asc' }, { created_at: 'asc' }] : { created_at: 'asc' },
    take: singly ? SINGLES_A_TURN : DIGEST_NOTICES,
  });
  if (apps) return [await apps.next(gate, channel, await withoutDecided(gate, channel, waiting))];
  if (waiting.length > 0) return singly ? waiting.map((one) => [one]) : [waiting];

  const due = await delivery.findMany({
    where: { ...own, status: 'partial', ...isDue },
    orderBy: { retry_at: 'asc' },
    take: DIGEST_NOTICES,
  });
  const mail = due.filter((one) => missedBy(one) === missedBy(due[0] ?? one));
  return mail.length > 0 ? [mail] : [];
}

/** Mail that some have got goes again only to those whom the server put off, and never holds up the channel. */
function outcomeOf(before: Delivery, problem: Undelivered | undefined, waitsAlone: boolean, now: number) {
  const { error = null, recipients } = problem ?? {};
  const later = new Date(now + pauseAfter(before.attempts));
  if (problem && before.status !== 'partial' && !recipients?.accepted)
    return { status: 'failed', error, retry_at: waitsAlone ? later : null };
  const deferred = problem ? (recipients?.deferred ?? before.deferred) : [];
  const refused = [...before.refused, ...(recipients?.refused ?? [])];
  const retry_at = deferred.length > 0 ? later : null;
  return deferred.length + refused.length > 0
    ? { status: 'partial', error: error ?? before.error, deferred, refused, retry_at }
    : { status: 'sent', error, deferred, retry_at, sent_at: new Date(now) };
}

/** Nobody is called to a request that has closed. Its ending follows as a notice of its own. */
async function withoutDecided(
  gate: Gate,
  { tenant_id, name }: Channel,
  due: Delivery[],
): Promise<Delivery[]> {
  const { approval, delivery } = gate.db.prisma;
  const urged = due.map(({ notice }) => urgedIn(JSON.parse(notice) as Notice));
  const ids = urged.filter((id) => id !== undefined);
  if (ids.length === 0) return due;
  const isOpen = { status: 'pending', expires_at: { gt: new Date(gate.clock.now()) } };
  const where = { tenant_id, approval_id: { in: ids }, ...isOpen };
  const open = new Set(
    (await approval.findMany({ where, select: { approval_id: true } })).map((one) => one.approval_id),
  );
  const late = due.filter((_, at) => urged[at] !== undefined && !open.has(urged[at]));
  if (late.length > 0)
    await delivery.updateMany({
      where: { tenant_id, channel: name, id: { in: late.map(({ id }) => id) } },
      data: { status: 'skipped', error: null, deferred: [], retry_at: null },
    });
  return due.filter((one) => !late.includes(one));
}

async function takeTurn(gate: Gate, channel: Channel, apps?: AppSender): Promise<void> {
  const { prisma } = gate.db;
  const { tenant_id, name, sealed } = channel;
  const endsAt = performance.now() + TURN_MS;
  const mayGoOn = () => performance.now() <= endsAt && !gate.background.closing;
  const { singly = false, gapMs } = CHANNELS[channel.kind as ChannelKind];
  const statuses: string[] = [];
  /** What holds up the whole channel. */
  let setback: Undelivered | undefined;
  for (const due of await batchesFor(gate, channel, apps)) {
    if (setback || !mayGoOn()) break;
    const batch = await withoutDecided(gate, channel, due);
    if (batch.length === 0) continue;
    const problem = await send(gate, channel, batch, apps);
    const waitsAlone = singly && isAboutMessage(problem?.http, gate.clock.now());
    const outcome = outcomeOf(batch[0] as Delivery, problem, waitsAlone, gate.clock.now());
    const where = { tenant_id, channel: name, id: { in: batch.map(({ id }) => id) } };
    await prisma.delivery.updateMany({ where, data: { ...outcome, attempts: { increment: 1 } } });
    statuses.push(outcome.status);
    if (outcome.status === 'failed' && !waitsAlone) setback = problem;
  }
  let feed_error: string | null | undefined;
  if (!setback && channel.topics.includes(FEED)) {
    const address = addressOf(gate, channel);
    const { sent, problem } = address
      ? await sendFeed(gate, channel, address, mayGoOn)
      : { problem: unaddressed(channel) };
    if (sent) statuses.push('sent');
    if (problem) statuses.push('failed');
    [setback, feed_error] = [problem, problem?.error ?? null];
  }

  const now = gate.clock.now();
  const free_at = new Date(now + gapMs);
  const last = statuses.at(-1);
  const standing = last && {
    failures: setback ? channel.failures + 1 : Number(last !== 'sent'),
    retry_at: new Date(setback ? retryAt(setback.http, channel.failures, now) : now),
    delivered_at: statuses.includes('sent') ? new Date(now) : undefined,
    feed_error,
  };
  // What the turn found says nothing of an address that was set meanwhile.
  if (standing) await prisma.channel.updateMany({ where: { tenant_id, name, sealed }, data: standing });
  await prisma.channel.updateMany({ where: { tenant_id, name }, data: { free_at } });
}

async function send(
  gate: Gate,
  channel: Channel,
  batch: Delivery[],
  apps?: AppSender,
): Promise<Undelivered | undefined> {
  const address = addressOf(gate, channel);
  if (!address) return unaddressed(channel);
  if (channel.user_id) return push(gate, channel, address, batch);
  const { status, deferred } = batch[0] as Delivery;
  const to = status === 'partial' ? { ...address, to: deferred } : address;
  const notices = batch.map(({ notice }) => JSON.parse(notice) as Notice);
  const { tenant_id: tenant, locale } = channel;
  const kind = channel.kind as ChannelKind;
  if (isApp(kind)) return apps?.send(gate, channel, to, notices);
  const message = messageFor(notices, { tenant, locale, publicUrl: gate.publicUrl, now: gate.clock.now() });
  const [{ id, created_at }, { type, path, ...data }] = [batch[0] as Delivery, notices[0] as Notice];
  const event = { type, timestamp: created_at, data: { tenant, ...data, url: gate.publicUrl + path } };
  return gate.channels.send(kind, to, { ...message, id, event });
}
