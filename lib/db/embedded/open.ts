import { join } from 'node:path';
import { createPool } from '@/lib/db/pool';
import type { Store, Warn } from '@/lib/db/store';
import { prepareDataFolder } from '@/lib/settings/data-folder';
import { Engine } from './engine';
import { EngineSocket } from './engine-socket';
import { lockDataFolder } from './lock';

/** Everyone queues for the one connection, so the wait may be long; but a deadlock must end in an error. */
const QUEUE_TIMEOUT_MS = 60_000;

export async function openEmbeddedStore(dataDir: string, warn: Warn): Promise<Store> {
  prepareDataFolder(dataDir);
  const unlock = lockDataFolder(dataDir);
  const engine = await Engine.start(join(dataDir, 'store')).catch((error: unknown) => {
    unlock();
    throw error;
  });

  // PGlite is one session: a second connection would share its transaction and get its answers.
  const pool = createPool(
    {
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: QUEUE_TIMEOUT_MS,
      stream: () => new EngineSocket(engine),
      user: 'postgres',
      database: 'postgres',
      ssl: false,
    },
    warn,
  );
  return {
    pool,
    notify: () => undefined,
    onNotify: () => undefined,
    close: async () => {
      await pool.end();
      await engine.stop();
      unlock();
    },
  };
}
