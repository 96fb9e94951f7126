import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { listRuns } from '@/lib/services/runs/list-runs';
import { getRunState } from '@/lib/services/runs/read-log';
import { atMost, figure, printTable, type Row } from '../report';
import { ask } from '../scratch';
import { interleaved, millisecondsOf } from '../stats';
import { openNode, OPERATOR } from '../tenant';
import { enter, type Entrant } from './entrant';
import type { ContenderName } from './worker';

const [SHORT, LONG] = [100, 10_000];
/** The peers are slower to fill, and their rows are only there for scale. */
const PEER_STEPS = 2_000;
const BYTES_A_CALL = 3_000;
const POINTS = 400;

/** Tables, their indexes and their out-of-line values, after the indexing and the vacuum that would come by itself. */
async function bytesStored({ name, store }: Entrant): Promise<number> {
  const unindexed = 'SELECT 1 FROM search_entries WHERE due_at IS NOT NULL LIMIT 1';
  while (name === 'services' && (await ask(store.url, unindexed)).length > 0) await sleep(200);
  await ask(store.url, 'VACUUM ANALYZE');
  const sql = 'SELECT sum(pg_total_relation_size(relid))::float8 AS bytes FROM pg_stat_user_tables';
  return (await ask<{ bytes: number }>(store.url, sql))[0]?.bytes ?? NaN;
}

async function bytesACall(entrant: Entrant, steps: number, total: number): Promise<number> {
  const before = await bytesStored(entrant);
  const calls = await entrant.measure('write', { runs: total / steps, steps });
  return ((await bytesStored(entrant)) - before) / calls;
}

/** Times the state after one event of the latest run, another event each time, from its start to its end. */
async function stateReader({ store }: Entrant) {
  const { gate, close } = await openNode(store);
  const [run] = (await listRuns(gate, OPERATOR, { limit: 1 })).items;
  assert(run);
  const { event } = await getRunState(gate, OPERATOR, run.run_id, {});
  let point = 0;
  const measure = () =>
    millisecondsOf(() =>
      getRunState(gate, OPERATOR, run.run_id, { seq: Math.ceil((++point * event.seq) / POINTS) }),
    );
  return { measure, close };
}

/** What a call takes on disk, and what a long run costs over a short one. Each figure has a database of its own. */
export async function growth(serverUrl: string): Promise<Row[]> {
  const entered: Entrant[] = [];
  async function filled(name: ContenderName, steps: number, total: number) {
    const entrant = await enter(serverUrl, name);
    entered.push(entrant);
    return { entrant, bytes: await bytesACall(entrant, steps, total) };
  }
  try {
    const [short, long] = await Promise.all([
      filled('services', SHORT, LONG),
      filled('services', LONG, LONG),
    ]);
    const peers = [];
    for (const name of ['dbos', 'langgraph', 'floor'] as const)
      peers.push((await filled(name, SHORT, PEER_STEPS)).bytes);

    const readers = [await stateReader(short.entrant), await stateReader(long.entrant)];
    const [shortMs = NaN, longMs = NaN] = await interleaved(
      POINTS,
      readers.map(({ measure }) => measure),
    );
    for (const { close } of readers) await close();

    printTable(
      ['', 'Trisluice', 'DBOS', 'LangGraph', 'Raw SQL'],
      [
        ['Bytes stored for a call, in runs of 100', ...[short.bytes, ...peers].map(figure)],
        ['Bytes stored for a call, in a run of 10,000', figure(long.bytes), '', '', ''],
        ['Milliseconds for the state at a point, of 100 steps', figure(shortMs), '', '', ''],
        ['Milliseconds for the state at a point, of 10,000 steps', figure(longMs), '', '', ''],
      ],
    );
    return [
      atMost('Stored for one call, over 3,000 bytes', Math.max(short.bytes, long.bytes) / BYTES_A_CALL, 1),
      atMost('Stored for one call, at 10,000 steps over 100', long.bytes / short.bytes, 1.1),
      atMost('State at any point, at 10,000 steps over 100', longMs / shortMs, 2),
    ];
  } finally {
    for (const { close } of entered) await close();
  }
}
