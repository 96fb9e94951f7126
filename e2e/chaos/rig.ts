import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '@/lib/settings/package-path';
import { readServerFile } from '@/lib/settings/server-file';
import { Agent } from './agent';
import { Client } from './client';
import { type Cluster, startCluster } from './cluster';
import type { Journal } from './evidence';
import { buildWithout, type Guard } from './guards';
import { GateNode } from './node';
import type { PlannedCall } from './plan-calls';
import { NODES, type Store } from './plan-faults';
import { startTarget } from './target';
import { configFor } from './tools';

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

/** A store, its nodes and a target, with a tenant that has an agent and two approvers. */
export async function startRig(calls: PlannedCall[], options: RigOptions) {
  const { store, without = [], nodes: count = NODES[store] } = options;
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-chaos-'));
  const dataDir = join(folder, 'data');
  const target = await startTarget(calls);
  const nodes: GateNode[] = [];
  let cluster: Cluster | undefined;
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', removeFolder);

  async function close() {
    await Promise.all(nodes.map((node) => node.kill()));
    await cluster?.close();
    target.close();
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
    await nodes[0]?.start();
    const { key, approvers, admin } = await setUp(nodes, dataDir, configFor(target.url, options.timeoutMs));
    await Promise.all(nodes.slice(1).map((node) => node.start()));

    const journal: Journal = { told: [], votes: [], surprises: [] };
    const agentClient = new Client(nodes, key);
    const agent = new Agent(agentClient, approvers, target.url, journal);
    return { calls, cluster, nodes, target, journal, agent, admin, agentTries: agentClient.tries, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function setUp(nodes: GateNode[], dataDir: string, config: object) {
  const operator = new Client(nodes, readServerFile(dataDir)?.token ?? '');
  const post = <Body>(path: string, body: object) => operator.post<Body>(path, body, { timeoutMs: 60_000 });
  async function person(email: string, role: string) {
    await post('/users', { email, roles: [role] });
    return { email, client: new Client(nodes, (await post<{ token: string }>('/tokens', { email })).token) };
  }
  await post('/config', { text: JSON.stringify(config) });
  return {
    key: (await post<{ key: string }>('/keys', { context: 'chaos', agent: 'chaos' })).key,
    approvers: [await person('ann@example.test', 'approver'), await person('bob@example.test', 'approver')],
    admin: (await person('admin@example.test', 'admin')).client,
  };
}
