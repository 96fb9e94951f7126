import { join } from 'node:path';
import { createPool } from '@/lib/db/pool';
import type { Store, Warn } from '@/lib/db/store';
import { prepareDataFolder } from '@/lib/settings/data-folder';
import { Engine } from './engine';
import { EngineSocket } from './engine-socket';
import { lockDataFolder } from './lock';
import { keepUp } from './upkeep';

/** Everyone queues for the one connection, so the wait may be long; but a deadlock must end in an error. */
const QUEUE_TIMEOUT_MS = 60_000;
const UPKEEP_MS = 60_000;

export async function openEmbeddedStore(dataDir: string, warn: Warn): Promise<Store> {
  prepareDataFolder(dataDir);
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

  // PGlite is one session: a second connection would share its transaction and get its answers.
  const pool = createPool(
    {
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: QUEUE_TIMEOUT_MS,
      stream: () => new EngineSocket(runningEngine()),
      user: 'postgres',
      database: 'postgres',
      ssl: false,
    },
    warn,
  );
  const upkeep = setInterval(() => {
    keepUp(pool).catch((error: unknown) => warn(error, 'Upkeep of the embedded store failed.'));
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
