import type { Logger } from 'pino';
import { Authorities } from '@/lib/auth/authorities';
import { Channels } from '@/lib/channels/channels';
import type { Database } from '@/lib/db/database';
import { createExecutors, type Executors } from '@/lib/executors/executors';
import { withBucket, type LogDatabase } from '@/lib/log/bucket';
import { Clock } from '@/lib/log/clock';
import { Log } from '@/lib/log/log';
import type { RunRef } from '@/lib/log/read';
import { SealKeys } from '@/lib/log/seals/seal-keys';
import { Connections } from '@/lib/outbound/connections/connections';
import { Vault } from '@/lib/outbound/vault';
import { readAppHosts } from '@/lib/settings/apps';
import { readProofSettings, type ProofSettings } from '@/lib/settings/proof';
import { readPushHosts } from '@/lib/settings/push';
import { readSsoSettings, type SsoSettings } from '@/lib/settings/sso';
import { Background } from './background';
import { FairShare } from './fair-share';
import { Lines } from './lines';
import { Notices } from './notices';
import { Recall } from './recall';
import { RunCache } from './run-cache';
import { RunningTotals } from './running-totals';
import { Signals } from './signals';
import type { Traces } from './traces/traces';

/** One node: all that a service needs. It holds caches, and no state that matters. */
export interface Gate {
  db: LogDatabase;
  clock: Clock;
  log: Log;
  authorities: Authorities;
  executors: Executors;
  channels: Channels;
  vault: Vault;
  connections: Connections;
  sealKeys: SealKeys;
  proofSettings: ProofSettings;
  sso?: SsoSettings;
  /** The hosts from which an app's client metadata document may be fetched. */
  appHosts: string[];
  /** The push services that are allowed besides the browsers' own. */
  pushHosts: string[];
  runs: RunCache;
  lines: Lines;
  totals: RunningTotals;
  recall: Recall;
  share: FairShare;
  signals: Signals;
  notices: Notices;
  background: Background;
  logger: Logger;
  /** Set by the launcher, if traces are to be sent. */
  traces?: Traces;
  /** Where people reach the console, with no trailing slash. The launcher sets it once it has a port. */
  publicUrl: string;
  /** Holds the keys that must not be in the database. */
  dataDir: string;
  startedAt: Date;
  /** Set by the demo, whose history is made up. */
  sampleData?: boolean;
  /** Set on the staff thread, where an approved call could wait for heavy work. */
  dispatchElsewhere?: (ref: RunRef, stepId: string) => Promise<void>;
}

export function createGate(
  db: Database,
  logger: Logger,
  publicUrl: string,
  dataDir: string,
  proofSettings = readProofSettings(),
): Gate {
  const clock = new Clock();
  const vault = new Vault(db, dataDir);
  const store = withBucket(db, proofSettings.bucket);
  const authorities = new Authorities(db);
  const connections = new Connections({ db, vault, clock, authorities, publicUrl: () => gate.publicUrl });
  const gate: Gate = {
    db: store,
    clock,
    log: new Log(db, clock),
    authorities,
    executors: createExecutors(logger, vault, connections),
    channels: new Channels(),
    vault,
    connections,
    appHosts: readAppHosts(),
    pushHosts: readPushHosts(),
    sealKeys: new SealKeys(db, dataDir, proofSettings),
    proofSettings,
    sso: readSsoSettings(),
    runs: new RunCache(),
    lines: new Lines(),
    totals: new RunningTotals(),
    recall: new Recall(store),
    share: new FairShare(),
    signals: new Signals(db, logger),
    notices: new Notices(db),
    background: new Background(logger),
    logger,
    publicUrl,
    dataDir,
    startedAt: new Date(),
  };
  return gate;
}

/** Stops due work, releases waiting agents, and lets what is in flight record its outcome. The database stays open. */
export async function closeGate(gate: Gate): Promise<void> {
  gate.signals.close();
  await gate.background.close();
  await Promise.all([gate.executors.close(), gate.channels.close(), gate.connections.close()]);
  await Promise.all([gate.db.bucket?.close(), gate.traces?.close()]);
}
