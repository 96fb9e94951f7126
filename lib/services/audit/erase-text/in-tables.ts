import type { Transaction } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { changeTenant } from '@/lib/log/change-tenant';
import { readTextRows, readTextTables, type TextRow, type TextTable } from '@/lib/queries/audit/content';
import { inTurns } from '@/lib/threads/in-turns';
import { Findings, type Place, type Stays } from '@/lib/views/audit/erasure/findings';
import type { Sweep } from './sweep';

interface Treatment {
  place: Place;
  /** How many rows are read at once, if they can be large. */
  limit?: number;
  only?: string;
  /** Given a row's key. Without this, the row `stays`. */
  erase?(tx: Transaction, tenant_id: string, key: string[]): Promise<unknown>;
  stays?: Stays;
}

/** What is searched run by run, what is drawn from that, and what holds only hashes. An erasure renews the ones with content. */
const OF_RUNS = new Set([
  ...['streams', 'blobs', 'layouts', 'blob_chores', 'erasure_chores', 'seal_leaves', 'seals'],
  ...['runs', 'steps', 'snapshots', 'approvals', 'decisions', 'tallies', 'search_entries'],
  ...['limit_charges', 'erased_charges', 'removal_chores', 'removed_leaves', 'removed_totals'],
]);

const people: Treatment = { place: 'people' };

/** A table that is in neither list is searched too, and what it holds is told as staying. */
const TREATMENTS: Record<string, Treatment> = {
  events: { place: 'administration', only: `stream_id = '${ADMIN_STREAM}'`, stays: 'append_only' },
  config_versions: { place: 'configuration', limit: 2, stays: 'append_only' },
  config_changes: { place: 'configuration', limit: 2, stays: 'append_only' },
  stops: { place: 'stop' },
  agent_keys: people,
  invitations: people,
  memberships: people,
  passkeys: people,
  // With a check taken out, it would pass what it was saved to catch.
  test_cases: {
    place: 'test_case',
    limit: 50,
    erase: (tx, tenant_id, [suite, name]) => tx.testCase.deleteMany({ where: { tenant_id, suite, name } }),
  },
  test_reports: {
    place: 'test_report',
    limit: 10,
    async erase(tx, tenant_id, [suite, number]) {
      const where = { tenant_id, suite, number: Number(number) };
      await tx.testAttempt.deleteMany({ where });
      await tx.testReport.deleteMany({ where });
    },
  },
  test_attempts: {
    place: 'test_report',
    limit: 2,
    erase: (tx, tenant_id, [suite, number, name]) =>
      tx.testAttempt.deleteMany({ where: { tenant_id, suite, number: Number(number), name } }),
  },
  // That the check failed must stay known.
  checks: {
    place: 'check',
    only: 'problem IS NOT NULL',
    erase: (tx, tenant_id, [kind, subject]) =>
      tx.check.updateMany({
        where: { tenant_id, kind, subject },
        data: { problem: 'What it found has been erased.' },
      }),
  },
  deliveries: {
    place: 'notice',
    async erase(tx, tenant_id, [channel, id]) {
      const where = { tenant_id, channel, id };
      await tx.delivery.deleteMany({ where: { ...where, status: { in: ['sent', 'skipped'] } } });
      await tx.delivery.updateMany({ where, data: { error: null } });
    },
  },
};

export interface TablePlace {
  table: string;
  after?: string[];
}

function* matching({ sought }: Sweep, rows: TextRow[]) {
  const found = new Map<string, { key: string[]; excerpt: string }>();
  for (const { key, text } of rows) {
    const excerpt = yield* sought.inRecord(text);
    if (excerpt) found.set(key.join('/'), { key, excerpt });
  }
  return found;
}

/** Searches a page of a table, and erases what it may. It gives the page's last key. */
async function sweepPage(sweep: Sweep, table: TextTable, after: string[] | undefined, findings: Findings) {
  const { gate, tenantId, by } = sweep;
  const { place, erase, stays = 'in_use', ...page }: Treatment = TREATMENTS[table.name] ?? { place: 'other' };
  const read = () => readTextRows(gate.db, tenantId, table, { ...page, after });
  const rows = await read();
  const found = await inTurns(matching(sweep, rows));
  let left = erase ? undefined : found;
  if (by && erase && found.size > 0) {
    await changeTenant(gate, { tenantId, actor: by.actor }, async (tx) => {
      for (const { key } of found.values()) await erase(tx, tenantId, key);
      const payload = { table: table.name, rows: found.size, reason: by.reason };
      return { events: [{ event_type: 'rows_erased', payload }], value: undefined };
    });
    left = await inTurns(matching(sweep, await read()));
  }
  for (const [key, { excerpt }] of found) {
    const remains = left?.has(key);
    // The name of an erased row may be the very text.
    const name = by && !remains ? undefined : place === 'other' ? `${table.name}/${key}` : key;
    findings.add({ place, name, excerpt, stays: remains ? stays : undefined });
  }
  return rows.at(-1)?.key;
}

/** Goes through every table that is not a run's. It gives where it stopped, or nothing once it has done them all. */
export async function sweepTables(sweep: Sweep, from: TablePlace): Promise<TablePlace | undefined> {
  const tables = await readTextTables(sweep.gate.db);
  const findings = new Findings();
  try {
    for (const table of tables.filter(({ name }) => name >= from.table && !OF_RUNS.has(name))) {
      let after = table.name === from.table ? from.after : undefined;
      while ((after = await sweepPage(sweep, table, after, findings)))
        if (sweep.isSpent()) return { table: table.name, after };
    }
    return undefined;
  } finally {
    sweep.findings.push(...findings.all);
  }
}
