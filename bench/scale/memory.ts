import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { atMost, figure, printTable, type Row } from '../report';
import { runOfCalls } from '../sdk-run';
import { rateOf } from '../stats';
import { PAGES } from './pages';
import type { Site } from './site';
import { clientOf, park } from './waiters';

const MINUTES = 10;
const BOUND_MB = 600;
const STEPS = 20;

async function residentMb(pid: number): Promise<number> {
  return Number((await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) / 1024;
}

/** The node's memory while 16 agents call as fast as they can, 2,000 wait, and a person loads every page each 2 s. */
export async function watchMemory(site: Site): Promise<Row[]> {
  const [client, release] = [clientOf(site), await park(site)];
  const minutes: { calls: number; peakMb: number }[] = [];
  while (minutes.length < MINUTES) {
    let peakMb = 0;
    const [runs] = await Promise.all([
      rateOf(16, 60_000, () => runOfCalls(client, STEPS)),
      rateOf(1, 60_000, () => Promise.all([sleep(2_000), ...Object.values(PAGES).map((page) => page(site))])),
      rateOf(
        1,
        60_000,
        async () => (peakMb = Math.max(peakMb, await sleep(500).then(() => residentMb(site.server.pid)))),
      ),
    ]);
    minutes.push({ calls: runs * STEPS, peakMb });
  }
  await release();
  printTable(
    ['Minute', ...minutes.map((_, n) => String(n + 1))],
    [
      ['Calls a second', ...minutes.map(({ calls }) => figure(calls))],
      ['Peak MB', ...minutes.map(({ peakMb }) => figure(peakMb))],
    ],
  );
  return [
    atMost(
      'Memory through ten minutes of load, over 600 MB',
      Math.max(...minutes.map(({ peakMb }) => peakMb)) / BOUND_MB,
      1,
    ),
  ];
}
