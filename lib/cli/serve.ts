import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { newSecret } from '@/lib/auth/secrets';
import { APP_VERSION } from '@/lib/core/version';
import { openDatabase } from '@/lib/db/open';
import { openGate, startDueWork } from '@/lib/runtime/due-work';
import { closeGate, createGate, type Gate } from '@/lib/runtime/gate';
import { holdAfterRestore } from '@/lib/services/operations/set-stop';
import { createSetupLink } from '@/lib/services/people/setup';
import { startChatApps } from '@/lib/services/watch/chat/listen';
import { readProofSettings } from '@/lib/settings/proof';
import { removeServerFile, writeServerFile } from '@/lib/settings/server-file';
import { readSettings } from '@/lib/settings/settings';
import { DEFAULT_PORT, isLoopback, localUrl, parsePublicUrl } from './launch/address';
import { requireBuiltConsole } from './launch/console';
import { listen } from './launch/http-server';
import { createLogger, logStrayErrors } from './launch/logger';
import { createRouter } from './launch/router';
import { StaffThread } from './launch/staff/staff-thread';
import { stopOnSignal } from './launch/stop-on-signal';
import { startTracing } from './launch/tracing';

const DEFAULT_HOST = '127.0.0.1';

export interface ServeOptions {
  data?: string;
  /** With 0, any free one. */
  port?: number;
  host?: string;
  publicUrl?: string;
  /** With `false`, a store with no admin prints no link that makes one. */
  setupLink?: boolean;
  /** The console is compiled as it is asked for, and follows edits. */
  fromSources?: boolean;
  /** Has the store to itself, before anything is served or comes due. */
  prepare?(gate: Gate): Promise<void>;
}

export interface Serving {
  gate: Gate;
  /** How programs on this machine reach it. People use `gate.publicUrl`. */
  url: string;
  /** New at every start. */
  operatorToken: string;
  close(): Promise<void>;
}

/** Starts one node: the store, the API, MCP, the console and due work. SIGINT and SIGTERM stop it. */
export async function serve(options: ServeOptions = {}): Promise<Serving> {
  const settings = readSettings();
  const dataDir = resolve(options.data ?? settings.dataDir);
  const named = options.publicUrl ?? settings.publicUrl;
  const publicUrl = named === undefined ? undefined : parsePublicUrl(named);
  const proofSettings = readProofSettings();
  if (!options.fromSources) requireBuiltConsole();
  // On a machine with memory to spare, V8 lets garbage grow to three times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=50');

  const onTerminal = Boolean(process.stderr.isTTY);
  const logger = createLogger(settings.logLevel, onTerminal);
  const staff = new StaffThread(logger);
  const db = await openDatabase({ url: settings.databaseUrl, dataDir, logger });
  const server = await listen(options.host ?? DEFAULT_HOST, options.port ?? DEFAULT_PORT).catch(
    async (error: unknown) => {
      await db.close();
      throw error;
    },
  );
  const url = localUrl(server.address);
  const gate = createGate(db, logger, publicUrl ?? url, dataDir, proofSettings);
  const operatorToken = newSecret('operator');

  async function shutDown() {
    removeServerFile(dataDir, operatorToken);
    void gate.background.waitFor(staff.settle());
    await server.close(() => closeGate(gate));
    await staff.close();
    await db.close();
    releaseSignals();
  }
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= shutDown());
  const releaseSignals = stopOnSignal(close, logger);

  try {
    await openGate(gate);
    await holdAfterRestore(gate);
    await options.prepare?.(gate);
    await startTracing(gate);
    const { startedAt, sampleData } = gate;
    await staff.open(gate, db.share, {
      node: { publicUrl: gate.publicUrl, dataDir, startedAt, sampleData },
      localUrl: url,
      operatorToken,
      fromSources: options.fromSources ?? false,
      onTerminal,
    });
    if (options.fromSources) server.socket.on('upgrade', staff.upgrade);
    const setupLink = options.setupLink === false ? undefined : await createSetupLink(gate);
    writeServerFile(dataDir, { url, token: operatorToken });
    const onLoopback = isLoopback(server.address.address);
    server.open(createRouter(gate, { operatorToken, onLoopback, staff: staff.answer }));
    logStrayErrors(logger);
    startDueWork(gate);
    startChatApps(gate);

    const store = settings.databaseUrl ? 'server' : 'embedded';
    logger.info({ version: APP_VERSION, url, store, data: dataDir }, 'Ready.');
    console.log(`Trisluice is running at ${gate.publicUrl}`);
    if (setupLink) console.log(`Make the first admin with this link, which works once:\n  ${setupLink}`);
  } catch (error) {
    await close();
    throw error;
  }
  return { gate, url, operatorToken, close };
}
