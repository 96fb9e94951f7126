import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, figure, printTable, type Row } from '../report';
import { runOfCalls } from '../sdk-run';
import { median, millisecondsOf } from '../stats';
import { payload } from '../workload';
import { openSite, type Site } from './site';
import { AT_REST, WORKS } from './works';

const WORST_MS = 250;
const PAUSE_MS = 10;
const WARMING_CALLS = 200;

/** The quiet tenant makes one call after another, each a verdict and an outcome, for as long as `work` lasts. */
async function beside({ agents }: Site, work: () => Promise<unknown>) {
  const run = await agents.quiet.client.openRun();
  const pay = run.wrap('pay', () => payload(0));
  const callsMs: number[] = [];
  let working = true;
  async function call() {
    for (; working; await sleep(PAUSE_MS))
      callsMs.push(
        await millisecondsOf(async () => assert.equal((await pay(payload(0))).status, 'succeeded')),
      );
  }
  const [, workMs] = await Promise.all([call(), millisecondsOf(work).finally(() => (working = false))]);
  return { workMs, calls: callsMs.length, medianMs: median(callsMs), worstMs: Math.max(...callsMs) };
}

/** How long one tenant's calls take while others do heavy work, on each store. */
export async function neighbour(serverUrl: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const store of ['PostgreSQL', 'Embedded']) {
    const site = await openSite(serverUrl, store === 'Embedded');
    const table: string[][] = [];
    try {
      await runOfCalls(site.agents.quiet.client, WARMING_CALLS);
      for (const [name, prepare] of Object.entries({ 'No other work': AT_REST, ...WORKS })) {
        const { workMs, calls, medianMs, worstMs } = await beside(site, await prepare(site));
        table.push([name, figure(workMs), String(calls), figure(medianMs), figure(worstMs)]);
        if (prepare !== AT_REST)
          rows.push(atMost(`${store}: ${name}, over ${WORST_MS} ms`, worstMs / WORST_MS, 1));
      }
    } finally {
      await site.close();
      printTable([store, 'The work, ms', 'Calls beside it', 'Median, ms', 'Worst, ms'], table);
    }
  }
  return rows;
}
