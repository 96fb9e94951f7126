import type { Pool } from 'pg';

/** Autovacuum's own default thresholds. */
const DUE = `SELECT relid::regclass::text AS name, n_dead_tup > 50 + 0.2 * n_live_tup AS bloated
  FROM pg_stat_user_tables
  WHERE n_dead_tup > 50 + 0.2 * n_live_tup OR n_mod_since_analyze > 50 + 0.1 * n_live_tup`;

/** PGlite has no background processes. Without this, tables bloat, plans go stale and the WAL grows for ever. */
export async function keepUp(pool: Pool): Promise<void> {
  const { rows } = await pool.query<{ name: string; bloated: boolean }>(DUE);
  for (const { name, bloated } of rows) await pool.query(`${bloated ? 'VACUUM ANALYZE' : 'ANALYZE'} ${name}`);
  await pool.query('CHECKPOINT');
}
