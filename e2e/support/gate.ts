import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { pino } from 'pino';
import { createApi } from '@/lib/api/app';
import { randomHex } from '@/lib/core/ids';
import type { Database } from '@/lib/db/database';
import { openDatabase } from '@/lib/db/open';
import { openGate, startDueWork } from '@/lib/runtime/due-work';
import { closeGate, createGate, type Gate } from '@/lib/runtime/gate';
import { readProofSettings } from '@/lib/settings/proof';
import { onPostgres, type ScratchStore, scratchStore } from './database';
import { createTenant, type TestConfig, type TestTenant } from './tenant';

export interface NodeOptions {
  /** With `false`, nothing sweeps deadlines, leases or lookups on this node. */
  dueWork?: boolean;
  /** The variables for seals and the bucket. Those of the test's own environment are never used. */
  env?: Record<string, string>;
  /** Another data folder than the first node's. */
  dataDir?: string;
}

export interface TestNode {
  gate: Gate;
  /** The real HTTP API and `/api/mcp`, on a loopback port. There is no console. */
  url: string;
  operatorToken: string;
  /** A new tenant with this configuration, whatever `tenant` it names. */
  tenant(config?: TestConfig): Promise<TestTenant>;
  close(): Promise<void>;
}

export interface TestGate extends TestNode {
  onPostgres: boolean;
  /** A node with its own caches, on the same database. It closes with the first, if not before. */
  anotherNode(options?: NodeOptions): Promise<TestNode>;
}

/** A node in this process, on a database of its own. `TRISLUICE_LOG_LEVEL` shows more than its errors. */
export async function startGate(options: NodeOptions = {}, given?: ScratchStore): Promise<TestGate> {
  const store = given ?? (await scratchStore());
  const first = await openDatabase(store);
  const databases = [first];
  const nodes: TestNode[] = [];
  const share = sharing(first);

  async function start(db: Database, nodeOptions: NodeOptions) {
    const node = await startNode(db, nodeOptions.dataDir ?? store.dataDir, nodeOptions);
    nodes.push(node);
    return node;
  }
  async function anotherNode(nodeOptions = options) {
    if (!onPostgres) return start(share(), nodeOptions);
    const db = await openDatabase(store);
    databases.push(db);
    return start(db, nodeOptions);
  }
  async function close() {
    await Promise.all(nodes.map((node) => node.close()));
    await Promise.all(databases.map((db) => db.close()));
    await store.remove();
  }
  return { ...(await start(onPostgres ? first : share(), options)), onPostgres, anotherNode, close };
}

async function startNode(
  db: Database,
  dataDir: string,
  { dueWork = true, env = {} }: NodeOptions,
): Promise<TestNode> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const gate = createGate(
    db,
    pino({ level: process.env.TRISLUICE_LOG_LEVEL ?? 'error' }, process.stderr),
    url,
    dataDir,
    readProofSettings(env),
  );
  await openGate(gate).catch((error: unknown) => {
    server.close();
    throw error;
  });
  const operatorToken = randomHex(32);

  const api = createApi(gate, { operatorToken });
  let mcp: Promise<(request: Request, bindings: object) => Promise<Response>> | undefined;
  async function answer(request: Request, bindings: object) {
    if (new URL(request.url).pathname !== '/api/mcp') return api.fetch(request, bindings);
    mcp ??= import('@/lib/mcp/handler').then(({ createMcpHandler }) => createMcpHandler(gate));
    return (await mcp)(request, bindings);
  }
  server.on('request', getRequestListener(answer, { overrideGlobalObjects: false }));
  if (dueWork) startDueWork(gate);

  async function close() {
    server.close();
    await closeGate(gate);
    server.closeAllConnections();
  }
  let closed: Promise<void> | undefined;
  const tenant = (config?: TestConfig) => createTenant({ gate, url }, config);
  return { gate, url, operatorToken, tenant, close: () => (closed ??= close()) };
}

/** The embedded store has one connection, so its nodes share that, and hear of each other in this process. */
function sharing(db: Database): () => Database {
  const listeners: { node: Database; listener: (message: string) => void }[] = [];
  return () => {
    const node: Database = {
      ...db,
      onNotify: (listener) => void listeners.push({ node, listener }),
      notify: (message) => {
        for (const other of listeners) if (other.node !== node) setImmediate(other.listener, message);
      },
    };
    return node;
  };
}
