import { clamp } from 'es-toolkit';
import { z } from 'zod';
import { readCursor, writeCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { listOf, Page } from '@/lib/core/wire';
import { type FeedEvent, readFeed, START } from '@/lib/log/feed/read-feed';
import { sharedAfterRestore } from '@/lib/log/feed/restored';
import { damaged, readLatestSeal } from '@/lib/log/seals/read-seals';
import { isAllSealed, sealTenant } from '@/lib/log/seals/seal-tenant';
import type { Seal } from '@/lib/proof/seal';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';

/** Seals are kept and copied out, so a follower that never pauses must not make one for each call. */
const SEAL_GAP_MS = 1_000;

export const FollowEvents = z.strictObject(Page.shape);

export const EventsPage = listOf(z.looseObject({})).extend({
  next_cursor: z.string(),
  has_more: z.boolean(),
  missed: z.literal(true).optional(),
  restored: z.literal(true).optional(),
});
export type EventsPage = Omit<z.output<typeof EventsPage>, 'items'> & { items: FeedEvent[] };

/** A place, and the latest seal when it was reached. Followers keep it, so it is a stored format. */
const cursorIn = (tenantId: string) =>
  z.tuple([z.literal(tenantId), z.int().min(0), z.int32().min(0), z.int32().positive(), z.iso.datetime()]);
type Cursor = z.output<ReturnType<typeof cursorIn>>;

async function pageUnder(gate: Gate, seal: Seal, cursor: Cursor | undefined, limit: number) {
  const { tenant_id, size } = seal;
  let [from, shared] = [START, undefined as number | undefined];
  if (cursor) {
    const [, position, seq, number, sealed_at] = cursor;
    shared = await sharedAfterRestore(gate.db, seal, { number, sealed_at });
    from = shared !== undefined && position >= shared ? { position: shared, seq: 0 } : { position, seq };
  }
  const { events, next, missed } = await readFeed(gate.db, tenant_id, from, size, limit);
  return {
    items: events,
    next_cursor: writeCursor([
      tenant_id,
      next.position,
      next.seq,
      seal.number,
      seal.sealed_at,
    ] satisfies Cursor),
    has_more: next.position < size,
    ...(missed && cursor && { missed }),
    ...(shared !== undefined && { restored: true as const }),
  };
}

/** The tenant's events, oldest first. A reader who reaches the latest seal has the rest sealed, and so sees all that was logged before asking. */
export const followEvents = service(
  'audit',
  async (gate, { tenantId }, input: unknown): Promise<EventsPage> => {
    const { cursor: given, limit } = parseInput(FollowEvents, input);
    const cursor = readCursor(cursorIn(tenantId), given);
    const wasAllSealed = await isAllSealed(gate.db, tenantId);
    const last = await readLatestSeal(gate.db, tenantId);
    if (last) {
      const page = await pageUnder(gate, last, cursor, limit);
      if (page.has_more || wasAllSealed) return page;
      if (page.items.length === limit) return { ...page, has_more: true };
      const ageMs = gate.clock.now() - Date.parse(last.sealed_at);
      await gate.background.pause(clamp(SEAL_GAP_MS - ageMs, 0, SEAL_GAP_MS));
    }
    const { seal, more } = await sealTenant(gate, tenantId);
    if (!seal) throw damaged('the tenant’s events are hidden from the sealer');
    const page = await pageUnder(gate, seal, cursor, limit);
    return { ...page, has_more: page.has_more || more };
  },
);
