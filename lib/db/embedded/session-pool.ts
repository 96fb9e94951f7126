import type { Pool, PoolConfig } from 'pg';
import type { Warn } from '@/lib/db/database';
import { createPool } from '@/lib/db/pool';

/** Everyone queues for the one connection, so the wait may be long; but a deadlock must end in an error. */
const QUEUE_TIMEOUT_MS = 60_000;

/** PGlite is one session: a second connection would share its transaction and get its answers. */
export function createSessionPool(way: Pick<PoolConfig, 'stream' | 'Client'>, warn: Warn): Pool {
  const session = { max: 1, idleTimeoutMillis: 0, connectionTimeoutMillis: QUEUE_TIMEOUT_MS };
  return createPool({ ...session, ...way, user: 'postgres', database: 'postgres', ssl: false }, warn);
}
