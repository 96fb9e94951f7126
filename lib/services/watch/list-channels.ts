import { pick } from 'es-toolkit';
import { z } from 'zod';
import { NEVER } from '@/lib/channels/retry';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { id, Page, type List, searchTime } from '@/lib/core/wire';
import type { Channel, Delivery } from '@/lib/db/generated/client';
import type { ChannelEntry } from '@/lib/domain/config/channels';
import { type ChannelKind, FEED, PUSH } from '@/lib/domain/watch/channel-kinds';
import { readSealOver } from '@/lib/log/seals/read-seals';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import type { Notice } from '@/lib/views/watch/notice';
import { fillAddress } from './channels/fill-address';

export const UNDELIVERED = { notIn: ['sent', 'skipped'] };

export interface ChannelItem {
  name: string;
  kind: ChannelKind;
  /** Its host, or its recipients. */
  shown: string;
  topics: string[];
  groups: string[];
  risk_levels: string[];
  locale: string;
  allow_private: boolean;
  /** A mail's sender and recipients, or an app's chat. */
  from?: string;
  to?: string[];
  chat?: string;
  decides: boolean;
  /** It stands in the configuration, and is changed there. */
  configured?: true;
  /** The credentials that it waits for. */
  lacks?: string[];
  /** Of a chat app: whether a node hears its presses, and why not. */
  connection?: { connected: boolean; error?: string };
  /** When its present address last took a message. */
  delivered_at?: string;
  /** Its latest attempts have failed, for some recipients or all. */
  failing: boolean;
  /** Its address answered 410, and is sent nothing until an admin edits or tests the channel. */
  gone: boolean;
  undelivered: number;
  /** With the topic `events`. */
  feed?: {
    /** When the oldest event that it lacks was sealed. Absent if it has them all. */
    behind_since?: string;
    error?: string;
    /** When it last found that events had been removed before it got them. */
    missed_at?: string;
  };
}

async function feedOf(gate: Gate, row: Channel): Promise<ChannelItem['feed']> {
  if (!row.topics.includes(FEED)) return undefined;
  const awaited = await readSealOver(gate.db, row.tenant_id, Number(row.feed_position));
  return {
    behind_since: awaited?.sealed_at,
    error: row.feed_error ?? undefined,
    missed_at: row.feed_missed_at?.toISOString(),
  };
}

async function configuredAs(gate: Gate, row: Channel, entries: ChannelEntry[]) {
  const entry = entries.find(({ name }) => name === row.name);
  if (!entry) return {};
  const { lacks } = await fillAddress(gate.vault, gate.db.prisma, row.tenant_id, entry);
  return { configured: true as const, lacks: lacks.length > 0 ? lacks : undefined };
}

export const listChannels = service('read_config', async (gate, who): Promise<List<ChannelItem>> => {
  const where = { tenant_id: who.tenantId };
  const { channel, delivery, chatConnection } = gate.db.prisma;
  const [rows, unsent] = await Promise.all([
    channel.findMany({ where: { ...where, user_id: null }, orderBy: { name: 'asc' } }),
    delivery.groupBy({
      by: ['channel'],
      where: { ...where, status: UNDELIVERED },
      _count: true,
    }),
  ]);
  const keys = rows.flatMap(({ app_key }) => app_key ?? []);
  const leased = { app_key: { in: keys }, lease_until: { gt: new Date(gate.clock.now()) } };
  const connections = keys.length > 0 ? await chatConnection.findMany({ where: leased }) : [];
  const connectionOf = (key: string) => {
    const { connected = false, error } = connections.find(({ app_key }) => app_key === key) ?? {};
    return { connected, error: error ?? undefined };
  };
  const readable = (row: Channel) => {
    const { allow_private = false, from, to, chat } = addressOf(gate, row) ?? {};
    return { allow_private, from, to, chat };
  };
  const feeds = await Promise.all(rows.map((row) => feedOf(gate, row)));
  const { channels: entries = [] } = (await gate.authorities.current(who.tenantId)).policy.config;
  const configured = await Promise.all(rows.map((row) => configuredAs(gate, row, entries)));
  const items = rows.map((row, at) => ({
    ...pick(row, ['name', 'shown', 'topics', 'groups', 'risk_levels', 'locale', 'decides']),
    kind: row.kind as ChannelKind,
    ...readable(row),
    connection: row.app_key ? connectionOf(row.app_key) : undefined,
    delivered_at: row.delivered_at?.toISOString(),
    failing: row.failures > 0,
    gone: row.retry_at.getTime() === NEVER,
    undelivered: unsent.find((each) => each.channel === row.name)?._count ?? 0,
    feed: feeds[at],
    ...configured[at],
  }));
  return { items, next_cursor: null };
});

const STATUSES = ['waiting', 'failed', 'partial', 'sent', 'skipped'] as const;

/** `failed` finds the `partial` ones too. */
export const ListDeliveries = Page.extend({ status: z.enum(STATUSES).optional() });
const Cursor = z.tuple([searchTime, id, id]);

export type DeliveryItem = ReturnType<typeof presentDelivery>;

export function presentDelivery(row: Delivery) {
  const { status, error, deferred, refused, notice, created_at, sent_at } = row;
  return {
    ...pick(row, ['id', 'channel', 'attempts']),
    status: status as (typeof STATUSES)[number],
    error: error ?? undefined,
    /** Recipients who lack it: those who are tried again, and those who are not. */
    deferred,
    refused,
    notice: JSON.parse(notice) as Notice,
    created_at: created_at.toISOString(),
    sent_at: sent_at?.toISOString(),
  };
}

/** Newest first. */
export const listDeliveries = service(
  'read_config',
  async (gate, who, input: unknown): Promise<List<DeliveryItem>> => {
    const { status, cursor, limit } = parseInput(ListDeliveries, input);
    const last = readCursor(Cursor, cursor);
    const older = last && [
      { created_at: { lt: last[0] } },
      { created_at: last[0], id: { lt: last[1] } },
      { created_at: last[0], id: last[1], channel: { lt: last[2] } },
    ];
    const rows = await gate.db.prisma.delivery.findMany({
      where: {
        tenant_id: who.tenantId,
        status: status === 'failed' ? { in: ['failed', 'partial'] } : status,
        channel: { not: { startsWith: `${PUSH}:` } },
        OR: older,
      },
      orderBy: [{ created_at: 'desc' }, { id: 'desc' }, { channel: 'desc' }],
      take: limit + 1,
    });
    return pageOf(rows.map(presentDelivery), limit, ({ created_at, id, channel }) => [
      created_at,
      id,
      channel,
    ]);
  },
);
