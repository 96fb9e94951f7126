import { join } from 'node:path';
import type { Pool } from 'pg';
import type { Store, Warn } from '@/lib/db/database';
import { prepareDataFolder } from '@/lib/settings/data-folder';
import { Engine } from './engine';
import { EngineSocket } from './engine-socket';
import { createBackupLocks, unlessBeingCopied } from './live-copy';
import { lockDataFolder } from './lock';
import { createSessionPool } from './session-pool';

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

const UPKEEP_MS = 60_000;

export async function openEmbeddedStore(dataDir: string, warn: Warn): Promise<Store> {
  prepareDataFolder(dataDir);
  createBackupLocks(dataDir);
  const unlock = lockDataFolder(dataDir);
  const start = () => Engine.start(join(dataDir, 'store'));
  let engine = start();
  await engine.catch((error: unknown) => {
    unlock();
    throw error;
  });

  function restart(cause?: unknown) {
    warn(cause, 'The embedded store stopped, as it does when the disk is full. Starting it again.');
    return start();
  }
  const runningEngine = () => (engine = engine.then((last) => (last.stopped ? restart() : last), restart));

  const pool = createSessionPool({ stream: () => new EngineSocket(runningEngine()) }, warn);
  const upkeep = setInterval(() => {
    unlessBeingCopied(dataDir, () => keepUp(pool)).catch((error: unknown) =>
      warn(error, 'Upkeep of the embedded store failed.'),
    );
  }, UPKEEP_MS).unref();

  return {
    pool,
    notify: () => undefined,
    onNotify: () => undefined,
    close: async () => {
      clearInterval(upkeep);
      await pool.end();
      await engine.then(
        (last) => last.stop(),
        () => undefined,
      );
      unlock();
    },
  };
}
