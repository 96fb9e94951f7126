import { setTimeout as sleep } from 'node:timers/promises';
import type { List, RunSummary } from '@/lib/core/wire';
import type { VerifyReport } from '@/lib/services/audit/verify/verification';
import type { OperationItem } from '@/lib/views/operations/types';
import type { Client } from './client';
import type { Copied, Evidence, GateRecord } from './evidence';
import type { Rig } from './rig';
import { type Tool, TOOLS } from './tools';

const POLL_MS = { full: 5_000, quick: 500 };
const REMOVED = 410;
const VERIFY_MS = 20 * 60_000;
/** The gate gives an unknown write up after about 6 minutes. */
const SETTLE_MS = { full: 8 * 60_000, quick: 60_000 };

async function listAll<Item>(client: Client, path: string, filter = ''): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const query: string = `?limit=500${filter}${cursor && `&cursor=${cursor}`}`;
    const { status, body: page } = await client.send<List<Item>>(`/api/v1${path}${query}`, undefined, {
      expected: [REMOVED],
    });
    if (status === REMOVED) return [];
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

/** With `quick`, a write that never took effect counts as left to a person once the gate has looked for it in vain. */
async function readUnknown({ admin, target }: Rig, quick: boolean): Promise<GateRecord['unknown']> {
  const applied = new Set(target.writes.filter(({ effect }) => effect).map(({ operationId }) => operationId));
  const listed = await listAll<OperationItem>(admin, '/operations', '&standing=unknown');
  return new Map(
    listed.map(({ operation_id, tool, attempts, next_attempt_at }) => {
      const { lookup, sql } = TOOLS[tool as Tool];
      const inVain = quick && lookup && !sql && attempts > 0 && !applied.has(operation_id);
      return [operation_id, { reconciling: next_attempt_at !== undefined && !inVain }];
    }),
  );
}

/** Leaves the gate alone until it has nothing more to do, or has had time enough, and then reads its record. */
export async function gather(rig: Rig, quick: boolean): Promise<Evidence> {
  const { admin, calls, journal, nodes, target, database, follower, escalateMs } = rig;
  const pace = quick ? 'quick' : 'full';
  const until = Date.now() + SETTLE_MS[pace];
  let unknown = await readUnknown(rig, quick);
  while ([...unknown.values()].some(({ reconciling }) => reconciling) && Date.now() < until) {
    await sleep(POLL_MS[pace]);
    unknown = await readUnknown(rig, quick);
  }

  // A write's intent is logged before it is sent, so the target is read first.
  const writes = [...target.writes, ...((await database?.writes()) ?? [])];
  await follower.catchUp();
  const events = new Map([...follower.events].map(([run, copy]) => [run, [...copy]]));
  const stored = new Map<string, string[]>();
  for (const { run_id } of await listAll<RunSummary>(admin, '/runs')) {
    const hashes = (await listAll<Copied>(admin, `/runs/${run_id}/events`)).map(({ hash }) => hash);
    if (hashes.length > 0) stored.set(run_id, hashes);
  }

  await admin.post('/seals', {});
  // Retention may have gone on meanwhile.
  await follower.catchUp();
  const { removals, faults: feedFaults } = follower;
  const report = await admin.post<VerifyReport>('/verify', {}, { timeoutMs: VERIFY_MS });
  const faults = report.faults.map(({ stream_id, problem }) => `${stream_id}: ${problem}`);
  const deaths = nodes.flatMap(({ deaths }, index) => deaths.map((how) => `node ${index} died: ${how}`));
  const record = { events, removals, feedFaults, stored, unknown, faults };
  return { ...journal, ...record, surprises: [...journal.surprises, ...deaths], calls, writes, escalateMs };
}
