import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Trisluice } from '@/lib/sdk/index';
import { atLeast, figure, printTable, type Row } from '../report';
import { interleaved, rateOf } from '../stats';
import { runOfCalls } from '../sdk-run';
import type { Site } from './site';

const WAITERS = 2_000;
const ARRIVING_TOGETHER = 50;
const ROUNDS = 5;
const CELL_MS = 3_000;
const STEPS = 20;

export function clientOf({ server, agents }: Site, keyId = agents[0]?.agent.keyId): Trisluice {
  return new Trisluice({
    url: server.url,
    key: agents.find(({ agent }) => agent.keyId === keyId)?.key,
    retry_seconds: 0,
  });
}

/** Agents that each wait on a pending call, over a connection of their own. It resolves to the function that ends them. */
export async function park(site: Site): Promise<() => Promise<void>> {
  const leave = new AbortController();
  const { signal } = leave;
  setMaxListeners(0, signal);
  const waits: Promise<boolean>[] = [];
  for (const { run_id, agent } of site.pending.slice(0, WAITERS)) {
    const run = await clientOf(site, agent.keyId).openRun({ run_id });
    waits.push(
      run.getCall('held', { signal }).then(
        () => false,
        () => signal.aborted,
      ),
    );
    if (waits.length % ARRIVING_TOGETHER === 0) await sleep(10);
  }
  return async () => {
    leave.abort();
    assert.equal((await Promise.all(waits)).filter(Boolean).length, WAITERS, 'Some agents stopped waiting.');
  };
}

/** Other agents' rate, with and without 2,000 that wait. */
export async function timeBesideWaiters(site: Site): Promise<Row[]> {
  const client = clientOf(site);
  const rate = async () => STEPS * (await rateOf(16, CELL_MS, () => runOfCalls(client, STEPS)));
  let connections = 0;
  async function rateBeside() {
    const release = await park(site);
    const calls = await rate();
    connections = Math.max(
      connections,
      await site.count(
        `pg_stat_activity WHERE datname = current_database() AND application_name = 'trisluice'`,
      ),
    );
    await release();
    await sleep(1_000);
    return calls;
  }
  await rate();
  const [alone = NaN, beside = NaN] = await interleaved(ROUNDS, [rate, rateBeside]);
  printTable(
    ['Calls a second, alone', 'Beside 2,000 waiting agents', 'Database connections then'],
    [[figure(alone), figure(beside), String(connections)]],
  );
  return [atLeast('Calls a second beside 2,000 waiting agents, over alone', beside / alone, 0.9)];
}
