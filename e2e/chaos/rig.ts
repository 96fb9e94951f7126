import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '@/lib/settings/package-path';
import { readServerFile } from '@/lib/settings/server-file';
import { Agent } from './agent';
import { Approvers, DESK, ON_CALL } from './approvers';
import { Client } from './client';
import { type Cluster, startCluster } from './cluster';
import { type Database, startDatabase } from './database';
import type { Journal } from './evidence';
import { Follower } from './follower';
import { buildWithout, type Guard } from './guards';
import { GateNode } from './node';
import type { PlannedCall } from './plan-calls';
import { NODES, type Store } from './plan-faults';
import { startTarget } from './target';
import { configFor, TIMEOUT_MS } from './tools';

export interface RigOptions {
  store: Store;
  nodes?: number;
  without?: Guard[];
  /** The tools'. The target's delays and the nodes' pauses are made for the default. */
  timeoutMs?: number;
  /** Where the nodes' logs are kept. With none, they go with the rig. */
  logs?: string;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** A store, its nodes and targets, with a tenant that has an agent, three approvers and a follower of its feed. */
export async function startRig(calls: PlannedCall[], options: RigOptions) {
  const { store, without = [], nodes: count = NODES[store], timeoutMs = TIMEOUT_MS } = options;
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-chaos-'));
  const dataDir = join(folder, 'data');
  const target = await startTarget(calls);
  const nodes: GateNode[] = [];
  let cluster: Cluster | undefined;
  let database: Database | undefined;
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', removeFolder);

  async function close() {
    await Promise.all(nodes.map((node) => node.kill()));
    await cluster?.close();
    target.close();
    database?.close();
    process.off('exit', removeFolder);
    removeFolder();
  }

  try {
    if (store === 'postgres') cluster = await startCluster();
    const cli = without.length > 0 ? await buildWithout(without, folder) : packagePath('bin/trisluice.js');
    // The nodes share a data folder, and so their keys.
    const env = { TRISLUICE_DATA: dataDir, ...(cluster && { DATABASE_URL: cluster.url }) };
    for (let index = 0; index < count; index++)
      nodes.push(new GateNode({ cli, env, logFile: join(options.logs ?? folder, `node-${index}.log`) }));
    [database] = await Promise.all([cluster && startDatabase(cluster.url, calls), nodes[0]?.start()]);
    const config = configFor({ http: target.url, sql: database?.url }, timeoutMs);
    const [{ key, approvers, admin }] = await Promise.all([
      setUp(nodes, dataDir, config),
      ...nodes.slice(1).map((node) => node.start()),
    ]);

    const journal: Journal = {
      told: [],
      votes: [],
      finished: new Map(),
      repeats: [],
      overdue: [],
      surprises: [],
    };
    const agentClient = new Client(nodes, key);
    const agent = new Agent(
      agentClient,
      new Approvers(approvers, journal, timeoutMs),
      target.url,
      journal,
      database,
    );
    const parties = { agent, admin, follower: new Follower(admin), agentTries: agentClient.tries };
    return { calls, cluster, nodes, target, database, journal, escalateMs: timeoutMs, close, ...parties };
  } catch (error) {
    await close();
    throw error;
  }
}

async function setUp(nodes: GateNode[], dataDir: string, config: object) {
  const operator = new Client(nodes, readServerFile(dataDir)?.token ?? '');
  const post = <Body>(path: string, body: object) => operator.post<Body>(path, body, { timeoutMs: 60_000 });
  async function person(email: string, role: string, groups: string[] = []) {
    await post('/users', { email, roles: [role], groups });
    return new Client(nodes, (await post<{ token: string }>('/tokens', { email })).token);
  }
  await post('/config', { text: JSON.stringify(config) });
  const approvers = new Map<string, Client>();
  for (const email of [...DESK, ON_CALL])
    approvers.set(email, await person(email, 'approver', [email === ON_CALL ? 'oncall' : 'desk']));
  return {
    key: (await post<{ key: string }>('/keys', { context: 'chaos', agent: 'chaos' })).key,
    approvers,
    admin: await person('admin@example.test', 'admin'),
  };
}
