import { atMost, figure, printTable, type Row } from '../report';
import { interleaved, millisecondsOf } from '../stats';
import type { Site } from './site';

const ROUNDS = 21;
const BOUND_MS = 300;

const FIRST_STEPS = Array.from({ length: 40 }, (_, n) => n + 2).join();

/** What a browser asks for before the page is whole. Each request names a text that only a whole answer has. */
export const PAGES: Record<string, (site: Site) => Promise<void>> = {
  Inbox: ({ load, pending }) => load('/inbox', pending[0]?.approval_id ?? 'a request'),
  Card: ({ load, pending }) => load(`/approvals/${pending.at(-1)?.approval_id}`, 'payee'),
  async Timeline({ load, finishedRun }) {
    await load(`/runs/${finishedRun}`, 'Settle invoice');
    await load(`/api/console/runs/${finishedRun}/outline`, 'call-19');
    await load(`/api/console/runs/${finishedRun}/steps?seqs=${FIRST_STEPS}`, 'payee19');
  },
  'Audit search': ({ load }) => load('/audit?agent=clerk-2&tool=pay&verdict=blocked', 'payee0'),
  'Search for a rare text': ({ load }) => load('/runs?q=invoice+1999', 'Settle invoice 1999'),
  Dashboard: ({ load }) => load('/dashboard', 'deposit'),
};

/** The time until the last byte of each page, on a site and on one with a tenth of its data. */
export async function timePages(tenth: Site, full: Site): Promise<Row[]> {
  const [table, rows]: [string[][], Row[]] = [[], []];
  for (const [name, page] of Object.entries(PAGES)) {
    const loads = [tenth, full].map((site) => () => millisecondsOf(() => page(site)));
    await interleaved(5, loads);
    const [small = NaN, large = NaN] = await interleaved(ROUNDS, loads);
    table.push([name, figure(small), figure(large)]);
    rows.push(
      atMost(`${name}, over 300 ms`, large / BOUND_MS, 1),
      atMost(`${name}, over a tenth of the data`, large / small, 2),
    );
  }
  const sizeOf = async (site: Site) =>
    `${figure(await site.count('events'))} events, ${figure(await site.count(`approvals WHERE status = 'pending'`))} pending`;
  printTable(['Milliseconds', await sizeOf(tenth), await sizeOf(full)], table);
  return rows;
}
