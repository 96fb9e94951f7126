import { atLeast, atMost, figure, printTable, type Row } from '../report';
import { ask } from '../scratch';
import { interleaved } from '../stats';
import type { Entrant } from './entrant';

const ROUNDS = 5;
const CELL_MS = 2_000;

const HEATS = [
  {
    name: 'Allowed calls a second, 16 runs at once',
    job: 'callsASecond',
    runs: 16,
    judge: atLeast,
    target: 2.5,
  },
  { name: 'Allowed calls a second, one run', job: 'callsASecond', runs: 1, judge: atLeast, target: 1 },
  {
    name: 'Approved runs a second, 16 at once',
    job: 'approvalsASecond',
    runs: 16,
    judge: atLeast,
    target: 2,
  },
  {
    name: 'Milliseconds from the decision to the tool',
    job: 'decisionMs',
    runs: 1,
    judge: atMost,
    target: 1,
  },
] as const;

/** The rates and the latency of every contender, each as a ratio to DBOS's. */
export async function race(
  inProcess: Record<'services' | 'dbos' | 'langgraph' | 'floor', Entrant>,
  http: Entrant,
): Promise<Row[]> {
  const { services, dbos, langgraph, floor } = inProcess;
  const [table, rows]: [string[][], Row[]] = [[], []];
  for (const { name, job, runs, judge, target } of HEATS) {
    const entrants = [
      services,
      dbos,
      langgraph,
      floor,
      ...(job === 'callsASecond' && runs > 1 ? [http] : []),
    ];
    const measurements = entrants.map((entrant) => () => entrant.measure(job, { runs, ms: CELL_MS }));
    // A warm-up for the compiler, and then the statistics that autovacuum would have gathered within a minute.
    await interleaved(1, measurements);
    for (const { store } of entrants) await ask(store.url, 'ANALYZE');

    const figures = await interleaved(ROUNDS, measurements);
    const [ours = NaN, theirs = NaN, , , overHttp] = figures;
    table.push([name, ...figures.slice(0, 4).map(figure)]);
    rows.push(judge(name, ours / theirs, target));
    if (overHttp === undefined) continue;
    const httpName = 'Allowed calls a second, over HTTP with the SDK, 16 runs at once';
    table.push([httpName, figure(overHttp), '', '', '']);
    rows.push(atLeast(httpName, overHttp / theirs, 1.2));
  }
  printTable(['', 'Trisluice', 'DBOS', 'LangGraph', 'Raw SQL'], table);
  return rows;
}
