import type { Logger } from 'pino';
import { Authorities } from '@/lib/auth/authorities';
import type { Database } from '@/lib/db/database';
import { createExecutors, type Executors } from '@/lib/executors/executors';
import { Vault } from '@/lib/executors/vault';
import { Clock } from '@/lib/log/clock';
import { Log } from '@/lib/log/log';
import { Background } from './background';
import { RunCache } from './run-cache';
import { Signals } from './signals';

/** One node: all that a service needs. It holds caches, and no state that matters. */
export interface Gate {
  db: Database;
  clock: Clock;
  log: Log;
  authorities: Authorities;
  executors: Executors;
  vault: Vault;
  runs: RunCache;
  signals: Signals;
  background: Background;
  logger: Logger;
  /** Where people reach the console, with no trailing slash. The launcher sets it once it has a port. */
  publicUrl: string;
  /** Holds the keys that must not be in the database. */
  dataDir: string;
}

export function createGate(db: Database, logger: Logger, publicUrl: string, dataDir: string): Gate {
  const clock = new Clock();
  const vault = new Vault(db, dataDir);
  return {
    db,
    clock,
    log: new Log(db, clock),
    authorities: new Authorities(db),
    executors: createExecutors(logger, vault),
    vault,
    runs: new RunCache(),
    signals: new Signals(db, logger),
    background: new Background(logger),
    logger,
    publicUrl,
    dataDir,
  };
}

/** Stops due work, releases waiting agents, and lets what is in flight record its outcome. The database stays open. */
export async function closeGate(gate: Gate): Promise<void> {
  gate.signals.close();
  await gate.background.close();
  await gate.executors.close();
}
