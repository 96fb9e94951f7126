import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, type Row } from '../report';
import { timeVerifying } from '../verify';
import { watchMemory } from './memory';
import { timePages } from './pages';
import { openSite, type Site } from './site';
import { timeBesideWaiters } from './waiters';

const FULL = { events: 1_000_000, pending: 10_000 };
const TENTH = { events: FULL.events / 10, pending: FULL.pending / 10 };

export async function scale(serverUrl: string): Promise<Row[]> {
  const sites: Site[] = [];
  try {
    for (const size of [TENTH, FULL]) sites.push(await openSite(serverUrl, size));
    for (const site of sites) while (!(await site.hasCaughtUp())) await sleep(1_000);
    const [tenth, full] = sites as [Site, Site];

    const pages = await timePages(tenth, full);
    const {
      row,
      peaksMb: [small = NaN, large = NaN],
    } = await timeVerifying([tenth.store, full.store]);
    const flat = atMost('Memory of verifying, over a tenth of the data', large / small, 1.5);
    return [...pages, row, flat, ...(await timeBesideWaiters(full)), ...(await watchMemory(full))];
  } finally {
    for (const { close } of sites) await close();
  }
}
