import type { Database } from '@/lib/db/database';
import { rows, sql } from '@/lib/queries/sql';

/** Raw: one statement both checks and counts, so that askers on many nodes cannot pass `most` together. False if it is used up. */
export async function countAsk(db: Database, tenantId: string, context: string, most: number, now: Date) {
  const day = `${now.toISOString().slice(0, 10)}T00:00:00Z`;
  const isSameDay = sql`r.started_at >= excluded.started_at`;
  const counted = await rows(db)`
    INSERT INTO key_rates AS r (key_id, started_at, calls) VALUES (${`asks ${tenantId} ${context}`}, ${day}, 1)
    ON CONFLICT (key_id) DO UPDATE SET calls = CASE WHEN ${isSameDay} THEN r.calls + 1 ELSE 1 END,
      started_at = greatest(r.started_at, excluded.started_at)
    WHERE NOT (${isSameDay} AND r.calls >= ${most}) RETURNING calls`;
  return counted.length > 0;
}
