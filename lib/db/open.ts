import { PrismaPg } from '@prisma/adapter-pg';
import type { Logger } from 'pino';
import type { Database, Store, Warn } from './database';
import { openEmbeddedStore } from './embedded/open';
import { PrismaClient } from './generated/client';
import { migrate, type Migration } from './migrate';
import { openServerStore } from './server/open';
import { joinStore, shareable, type SharedStore } from './share';

export interface DatabaseOptions {
  /** A PostgreSQL server. With none, the store is embedded in `dataDir`. */
  url?: string;
  dataDir: string;
  logger?: Logger;
  /** Fewer than all, for loading an older backup. */
  migrations?: Migration[];
}

/** Opens the store and brings its schema up to date. */
export async function openDatabase({
  url,
  dataDir,
  logger,
  migrations,
}: DatabaseOptions): Promise<Database & { share(): SharedStore }> {
  const warn = warnIn(logger);
  const store = url ? await openServerStore(url, warn) : await openEmbeddedStore(dataDir, warn);
  try {
    await migrate(store.pool, migrations);
  } catch (error) {
    await store.close();
    throw error;
  }
  return withPrisma(shareable(store, url));
}

/** The store that another thread of this process has opened. */
export function joinDatabase(shared: SharedStore, logger?: Logger): Database {
  return withPrisma(joinStore(shared, warnIn(logger)));
}

function warnIn(logger: Logger | undefined): Warn {
  return (err, message) => logger?.warn({ err }, message);
}

function withPrisma<Opened extends Store>(store: Opened): Opened & Database {
  const prisma = new PrismaClient({ adapter: new PrismaPg(store.pool), errorFormat: 'minimal' });
  let closed: Promise<void> | undefined;
  return { ...store, prisma, close: () => (closed ??= prisma.$disconnect().finally(store.close)) };
}
