import type { Database } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import type { StoredEvent } from '@/lib/log/read';

/*
 * The feed is the leaves of a tenant's Merkle tree in turn, each with the events since its stream's leaf before. Seals
 * add leaves one at a time and only at the end, so no commit can appear behind a reader, and an append does nothing for it.
 */

/** All before the leaf at `position` has been read, and that leaf's events up to `seq`. */
export interface Place {
  position: number;
  seq: number;
}

export const START: Place = { position: 0, seq: 0 };

export type FeedEvent = StoredEvent | (Omit<StoredEvent, keyof AdminEvent> & AdminEvent);

export interface FeedPage {
  events: FeedEvent[];
  next: Place;
  /** Some events between the two places are no longer in the store. */
  missed: boolean;
}

/** How far one read looks past the leaves of runs that have been removed. */
const LEAVES_A_READ = 20_000;

interface Stretch {
  position: number;
  stream_id: string;
  after: number;
  upto: number;
}

// `OFFSET 0` keeps each look-up on its primary key, whatever the planner believes about the tables.
const STRETCHES = `
  SELECT position::float8, stream_id, seq AS upto, coalesce((
    SELECT seq FROM seal_leaves p WHERE p.tenant_id = $1 AND p.stream_id = l.stream_id AND p.seq < l.seq ORDER BY seq DESC LIMIT 1
  ), 0) AS after
  FROM seal_leaves l WHERE tenant_id = $1 AND position >= $2 AND position < $3
    AND EXISTS (SELECT 1 FROM events e WHERE e.tenant_id = $1 AND e.stream_id = l.stream_id AND e.seq = l.seq OFFSET 0)
  ORDER BY l.position LIMIT $4`;

const EVENTS = `
  SELECT e.body, e.hash FROM json_to_recordset($2) AS s (position bigint, stream_id text, after int, upto int),
    LATERAL (SELECT seq, body, hash FROM events
      WHERE tenant_id = $1 AND stream_id = s.stream_id AND seq > s.after AND seq <= s.upto OFFSET 0) e
  ORDER BY s.position, e.seq`;

/** At most `limit` events from `from` on, within the tree's first `size` leaves. */
export async function readFeed(
  { pool }: Database,
  tenantId: string,
  from: Place,
  size: number,
  limit: number,
): Promise<FeedPage> {
  if (from.position >= size) return { events: [], next: from, missed: false };
  const end = Math.min(size, from.position + LEAVES_A_READ);
  const { rows: found } = await pool.query<Stretch>(STRETCHES, [tenantId, from.position, end, limit]);

  const wanted: Stretch[] = [];
  let [next, room, skipped] = [from, limit, false];
  for (const leaf of found) {
    if (room === 0) break;
    const { position } = leaf;
    const read = position === from.position ? Math.min(from.seq, leaf.upto) : 0;
    const after = Math.max(leaf.after, read);
    const upto = Math.min(leaf.upto, after + room);
    wanted.push({ ...leaf, after, upto });
    room -= upto - after;
    skipped ||= position > next.position;
    next = upto < leaf.upto ? { position, seq: upto } : { position: position + 1, seq: 0 };
  }
  if (room > 0 && found.length < limit) {
    skipped ||= next.position < end;
    next = { position: end, seq: 0 };
  }

  const { rows } = await pool.query<{ body: string; hash: string }>(EVENTS, [
    tenantId,
    JSON.stringify(wanted),
  ]);
  const events = rows.map(({ body, hash }) => ({ ...(JSON.parse(body) as FeedEvent), hash }));
  return { events, next, missed: skipped || events.length < limit - room };
}
