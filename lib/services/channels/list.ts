import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { id, Page, type List, searchTime } from '@/lib/core/wire';
import type { Delivery } from '@/lib/db/generated/client';
import type { ChannelKind, Notice } from '@/lib/domain/notify/notice';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
export interface ChannelItem {
  name: string;
  kind: ChannelKind;
  /** Its host, or its recipients. */
  shown: string;
  topics: string[];
  groups: string[];
  risk_levels: string[];
  locale: string;
  /** Its latest attempts have failed. */
  failing: boolean;
  undelivered: number;
}

export async function listChannels(gate: Gate, who: Staff): Promise<List<ChannelItem>> {
  authorise(who, 'read_config');
  const where = { tenant_id: who.tenantId };
  const { channel, delivery } = gate.db.prisma;
  const [rows, unsent] = await Promise.all([
    channel.findMany({ where, orderBy: { name: 'asc' } }),
    delivery.groupBy({
      by: ['channel'],
      where: { ...where, status: { in: ['waiting', 'failed'] } },
      _count: true,
    }),
  ]);
  const items = rows.map(({ name, kind, shown, topics, groups, risk_levels, locale, failures }) => ({
    name,
    kind: kind as ChannelKind,
    shown,
    topics,
    groups,
    risk_levels,
    locale,
    failing: failures > 0,
    undelivered: unsent.find((each) => each.channel === name)?._count ?? 0,
  }));
  return { items, next_cursor: null };
}

export const ListDeliveries = Page.extend({ status: z.enum(['waiting', 'failed', 'sent']).optional() });
const Cursor = z.tuple([searchTime, id, id]);

export type DeliveryItem = ReturnType<typeof presentDelivery>;

export function presentDelivery({
  id,
  channel,
  status,
  attempts,
  error,
  notice,
  created_at,
  sent_at,
}: Delivery) {
  return {
    id,
    channel,
    status: status as 'waiting' | 'failed' | 'sent',
    attempts,
    error: error ?? undefined,
    notice: JSON.parse(notice) as Notice,
    created_at: created_at.toISOString(),
    sent_at: sent_at?.toISOString(),
  };
}

/** Newest first. */
export async function listDeliveries(gate: Gate, who: Staff, input: unknown): Promise<List<DeliveryItem>> {
  authorise(who, 'read_config');
  const { status, cursor, limit } = parseInput(ListDeliveries, input);
  const last = readCursor(Cursor, cursor);
  const older = last && [
    { created_at: { lt: last[0] } },
    { created_at: last[0], id: { lt: last[1] } },
    { created_at: last[0], id: last[1], channel: { lt: last[2] } },
  ];
  const rows = await gate.db.prisma.delivery.findMany({
    where: { tenant_id: who.tenantId, status, OR: older },
    orderBy: [{ created_at: 'desc' }, { id: 'desc' }, { channel: 'desc' }],
    take: limit + 1,
  });
  return pageOf(rows.map(presentDelivery), limit, ({ created_at, id, channel }) => [created_at, id, channel]);
}
