import type { ChannelSecret, Undelivered } from '@/lib/channels/channel';
import { sha256 } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import type { Channel } from '@/lib/db/generated/client';
import { type FeedPage, readFeed } from '@/lib/log/feed/read-feed';
import { readLatestSeal } from '@/lib/log/seals/read-seals';
import type { Gate } from './gate';

const TOO_LARGE = 413;

export interface FeedTurn {
  sent: boolean;
  problem?: Undelivered;
}

/**
 * Posts a channel the sealed events after its place, a page at a time, for as long as `mayGoOn`. The place moves only
 * once a page was taken, so a crash repeats a page and never skips one.
 */
export async function sendFeed(
  gate: Gate,
  channel: Channel,
  to: ChannelSecret,
  mayGoOn: () => boolean,
): Promise<FeedTurn> {
  const { tenant_id, name, sealed } = channel;
  const { size = 0 } = (await readLatestSeal(gate.db, tenant_id)) ?? {};
  let place = { position: Number(channel.feed_position), seq: channel.feed_seq };
  let [limit, sent]: [number, boolean] = [LIMITS.webhookEvents, false];
  while (place.position < size && mayGoOn()) {
    const page = await readFeed(gate.db, tenant_id, place, size, limit);
    // What went before the channel was added is no loss to it.
    const missed = page.missed && place.position + place.seq > 0;
    if (page.events.length > 0 || missed) {
      const problem = await gate.channels.sendEvent(to, parcelOf(gate, channel, { ...page, missed }));
      if (problem?.http?.status === TOO_LARGE && page.events.length > 1) {
        limit = page.events.length >> 1;
        continue;
      }
      if (problem) return { sent, problem };
      sent = true;
    }
    // An edit of the address, or a node that has taken the channel over, ends the turn.
    const { count } = await gate.db.prisma.channel.updateMany({
      where: { tenant_id, name, sealed, feed_position: place.position, feed_seq: place.seq },
      data: {
        feed_position: page.next.position,
        feed_seq: page.next.seq,
        feed_missed_at: missed ? new Date(gate.clock.now()) : undefined,
      },
    });
    if (count === 0) break;
    place = page.next;
  }
  return { sent };
}

function parcelOf(gate: Gate, { tenant_id: tenant, name }: Channel, { events, next, missed }: FeedPage) {
  const digest = sha256(JSON.stringify([tenant, name, next, events.map(({ hash }) => hash)]));
  const data = { tenant, events, ...(missed && { missed }) };
  return {
    id: `msg_${digest.slice(0, 32)}`,
    event: { type: 'events', timestamp: new Date(gate.clock.now()), data },
  };
}
