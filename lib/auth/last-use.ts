import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/db/database';

const noted = new LRUCache<string, true>({ max: 50_000, ttl: 60_000 });

/** To the minute, and off the request's path: a request never waits for it, nor fails by it. */
export function noteUse(db: Database, table: 'agent_keys' | 'person_tokens', id: string): void {
  if (noted.has(id)) return;
  noted.set(id, true);
  db.pool.query(`UPDATE ${table} SET last_used_at = now() WHERE id = $1`, [id]).catch(() => noted.delete(id));
}
