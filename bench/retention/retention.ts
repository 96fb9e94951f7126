import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from 'es-toolkit';
import type { Agent } from '@/lib/domain/permissions';
import { startDueWork } from '@/lib/runtime/due-work';
import type { Gate } from '@/lib/runtime/gate';
import { reportOutcome } from '@/lib/services/agent/claim-call';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { proposeCall } from '@/lib/services/agent/propose-call';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { proposeChange } from '@/lib/services/config/changes/propose-change';
import { atMost, figure, printTable, type Row } from '../report';
import { ask, scratch } from '../scratch';
import { openNode, OPERATOR, setUpTenant } from '../tenant';
import { payload } from '../workload';

const [RUNS_A_SECOND, CALLS_A_RUN] = [4, 10];
const [CONTENT_SECONDS, RUN_SECONDS] = [30, 60];
const MINUTES = 16;
const MB = 1e6;

/** What a removal leaves for good: its notice is among the events, and is measured apart. */
const FOR_GOOD = ['seals', 'removed_runs', 'removed_leaves', 'removed_totals'];

const SIZES = `SELECT sum(pg_total_relation_size(relid))::float8 AS bytes,
    (SELECT count(*)::int FROM runs) AS runs FROM pg_stat_user_tables`;
const RECORD = `SELECT ((SELECT sum(pg_column_size(e.*)) FROM events e WHERE stream_id = 'admin') +
  ${FOR_GOOD.map((table) => `(SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM ${table} t)`).join(' + ')})::float8 AS bytes`;

async function oneRun(gate: Gate, agent: Agent): Promise<void> {
  const { run_id } = await openRun(gate, agent, {});
  for (let n = 0; n < CALLS_A_RUN; n++) {
    const [step_id, params, claim_id] = [`pay-${n}`, payload(n), randomUUID()];
    await proposeCall(gate, agent, run_id, { step_id, tool: 'pay', params, claim_id }, { seconds: 0 });
    const outcome = { claim_id, status: 'succeeded', result: params };
    assert.equal((await reportOutcome(gate, agent, run_id, step_id, outcome)).status, 'succeeded');
  }
  await finishRun(gate, agent, run_id, { status: 'completed' });
}

/** The store's size at the end of each minute of a steady load. Only the server's own autovacuum frees space. */
async function sizesUnderLoad(serverUrl: string, retention?: Record<string, number>) {
  const store = await scratch(serverUrl);
  const { gate, close } = await openNode(store);
  try {
    const agent = (await setUpTenant(gate)).agents[0]?.agent as Agent;
    const edits = [{ kind: 'retention', name: 'retention', value: retention ?? null }];
    await proposeChange(gate, OPERATOR, { base_version: 1, edits });
    startDueWork(gate);

    const sizes: { bytes: number; runs: number }[] = [];
    const running = new Set<Promise<void>>();
    const start = performance.now();
    for (let n = 1; sizes.length < MINUTES; n++) {
      // It does not wait for the run, so that a slow moment does not lighten the load.
      const run = oneRun(gate, agent).then(() => void running.delete(run));
      running.add(run);
      await sleep(Math.max(0, start + (n * 1000) / RUNS_A_SECOND - performance.now()));
      if (n % (60 * RUNS_A_SECOND) === 0)
        sizes.push(...(await ask<(typeof sizes)[number]>(store.url, SIZES)));
    }
    await Promise.all(running);
    assert.deepEqual((await verifyStore(gate, OPERATOR)).faults, []);
    return { sizes, record: (await ask<{ bytes: number }>(store.url, RECORD))[0]?.bytes ?? NaN };
  } finally {
    await close();
    await store.remove();
  }
}

/** The slope of the line that fits the second half best, in bytes a minute. */
function lateGrowth(sizes: { bytes: number }[]): number {
  const late = sizes
    .slice(MINUTES / 2)
    .map(({ bytes }, at, { length }) => ({ bytes, x: at - (length - 1) / 2 }));
  return sumBy(late, ({ x, bytes }) => x * bytes) / sumBy(late, ({ x }) => x * x);
}

/** The same load on two stores at once, of which one has retention. */
export async function retention(serverUrl: string): Promise<Row[]> {
  const periods = { content_days: CONTENT_SECONDS / 86_400, days: RUN_SECONDS / 86_400 };
  const [kept, swept] = await Promise.all([sizesUnderLoad(serverUrl), sizesUnderLoad(serverUrl, periods)]);
  printTable(
    ['Minute', 'MB with all kept', 'MB with retention', 'Runs with retention'],
    swept.sizes.map(({ bytes, runs }, at) =>
      [at + 1, figure((kept.sizes[at]?.bytes ?? NaN) / MB), figure(bytes / MB), runs].map(String),
    ),
  );
  const removed = MINUTES * 60 * RUNS_A_SECOND - (swept.sizes.at(-1)?.runs ?? NaN);
  printTable(
    ['', 'With all kept', 'With retention'],
    [
      [
        'Growth in the second half, KB a minute',
        ...[kept, swept].map(({ sizes }) => figure(lateGrowth(sizes) / 1000)),
      ],
      ['Notices, seals and hashes, bytes of rows for each removed run', '', figure(swept.record / removed)],
    ],
  );
  return [
    atMost(
      'Late growth with retention, over that without',
      lateGrowth(swept.sizes) / lateGrowth(kept.sizes),
      0.05,
    ),
  ];
}
