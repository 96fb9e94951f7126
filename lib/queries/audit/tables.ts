import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { runStream } from '@/lib/domain/run/state';
import { SLOT_MS, STEP_TALLIES, TALLY_COUNTS, TALLY_KEY } from '@/lib/log/tallies';
import { rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import { PAGE, type Walk } from './walks';

export type Row = Record<string, unknown>;

const rowsOf = (table: string, where: string) =>
  `(SELECT coalesce(json_agg(r), '[]') FROM ${table} r WHERE ${where})`;

/** The tables that folding a run gives: where the rows are, their key within a run, and how many make a page. */
export const RUN_TABLES = {
  streams: { from: 'streams', key: ['run_id'], page: PAGE },
  runs: { from: 'runs', key: ['run_id'], page: PAGE },
  steps: { from: 'steps', key: ['step_id'], page: PAGE },
  approvals: { from: 'approvals', key: ['approval_id'], page: PAGE },
  decisions: {
    from: '(SELECT a.run_id, d.* FROM approvals a JOIN decisions d USING (tenant_id, approval_id)) decisions',
    key: ['approval_id', 'user_id'],
    page: PAGE,
  },
  snapshots: { from: 'snapshots', key: ['seq'], page: 200 },
} as const;
export type RunTable = keyof typeof RUN_TABLES;

/** `head_seq` is the run's head as the statement that read the row saw it. */
export type RunRow = Row & { tenant_id: string; run_id: string; head_seq: number | null };

/** Raw: it compares whole keys, to walk one tenant's rows from run `first` to run `last`. */
export function rowsOfRuns(table: RunTable, first: string, last: string): Walk<RunRow> {
  const { from, key, page } = RUN_TABLES[table];
  const more = (found: RunRow[]) => found.length === page;
  if (table === 'streams') {
    return {
      page: ({ tenant_id, run_id }) => sql`
        SELECT tenant_id, substr(stream_id, ${runStream('').length + 1}) AS run_id, state, seq AS head_seq FROM streams
        WHERE tenant_id = ${tenant_id} AND stream_id <= ${runStream(last)}
          AND ${run_id ? sql`stream_id > ${runStream(run_id)}` : sql`stream_id >= ${runStream(first)}`}
        ORDER BY stream_id LIMIT ${page}`,
      more,
    };
  }
  const columns = [...new Set(['run_id', ...key])];
  const order = verbatim(columns.join(', '));
  const valuesOf =
    (row: Row): Sql =>
    (values) =>
      columns.map((column) => `$${values.push(row[column])}`).join(', ');
  return {
    page: (after) => sql`
      SELECT r.*, s.seq AS head_seq FROM (
        SELECT * FROM ${verbatim(from)} WHERE tenant_id = ${after.tenant_id} AND run_id <= ${last}
          AND ${after.run_id ? sql`(${order}) > (${valuesOf(after)})` : sql`run_id >= ${first}`}
        ORDER BY ${order} LIMIT ${page}) r
      LEFT JOIN LATERAL (SELECT seq FROM streams WHERE tenant_id = r.tenant_id AND stream_id = 'run:' || r.run_id LIMIT 1) s ON true
      ORDER BY ${verbatim(columns.map((column) => `r.${column}`).join(', '))}`,
    more,
  };
}

/** The tables that say who may do what: each one's key, and which of its rows are in force. */
export const ADMIN_TABLES = {
  memberships: { key: ['user_id'], live: 'true' },
  absences: { key: ['user_id'], live: 'true' },
  chat_accounts: { key: ['user_id', 'service'], live: 'true' },
  invitations: { key: ['id'], live: 'true' },
  sso_rules: { key: ['provider_group'], live: 'true' },
  person_tokens: { key: ['id'], live: 'revoked_at IS NULL' },
  passkeys: { key: ['id'], live: 'true' },
  agent_keys: { key: ['id'], live: 'revoked_at IS NULL' },
  credentials: { key: ['name', 'owner_id'], live: 'sealed IS NOT NULL' },
  server_connections: { key: ['server', 'owner_id'], live: 'true' },
  channels: { key: ['name'], live: 'user_id IS NULL' },
  alert_rules: { key: ['kind'], live: 'true' },
  legal_holds: { key: ['run_id'], live: 'true' },
  stops: { key: ['scope', 'name'], live: 'true' },
  autonomy: { key: ['context', 'agent', 'tool'], live: 'true' },
};
export type AdminTable = keyof typeof ADMIN_TABLES;

const LIVE_ROWS = Object.entries(ADMIN_TABLES).map(
  ([name, { live }]) => `${rowsOf(name, `r.tenant_id = s.tenant_id AND ${live}`)} AS ${name}`,
);

/** Raw: one statement reads the tenant's head and its rows, so they are of one moment. */
export const readAdminTables = (db: Database, tenantId: string) =>
  rows<Record<AdminTable, Row[]> & { seq: number }>(db)`
    SELECT seq, ${verbatim(LIVE_ROWS.join(', '))} FROM streams s WHERE tenant_id = ${tenantId} AND stream_id = ${ADMIN_STREAM}`;

const DAY_MS = 86_400_000;
const NAMES = verbatim(TALLY_KEY.filter((column) => column !== 'slot').join(', '));
const eachCount = (write: (count: string) => string, between = ', ') =>
  verbatim(TALLY_COUNTS.map(write).join(between));

/**
 * Raw: one statement sees a day of both tables as of one moment. It gives the first slot where they differ.
 * Up to `removedUntil`, the tallies also count steps that retention has removed, and so may be the greater.
 */
export async function findWrongTally(
  db: Database,
  tenantId: string,
  removedUntil: number,
): Promise<Date | undefined> {
  for (let to: Date | string = '-infinity'; ;) {
    const [next]: { at: Date | null }[] = await rows<{ at: Date | null }>(db)`SELECT least(
      (SELECT min(slot) FROM tallies WHERE tenant_id = ${tenantId} AND slot >= ${to}),
      (SELECT min(created_at) FROM steps WHERE tenant_id = ${tenantId} AND created_at >= ${to})) AS at`;
    if (!next?.at) return undefined;
    const from: Date = new Date(Math.floor(Number(next.at) / DAY_MS) * DAY_MS);
    to = new Date(from.getTime() + DAY_MS);
    const [wrong] = await rows<{ slot: Date }>(db)`
      SELECT slot FROM (
        SELECT tenant_id, slot, ${NAMES}, ${eachCount(String)} FROM tallies WHERE slot >= ${from} AND slot < ${to}
        UNION ALL
        SELECT tenant_id, date_bin(${`${SLOT_MS} ms`}::interval, slot, 'epoch'), ${NAMES}, ${eachCount((count) => `-${count}`)}
        FROM (${verbatim(STEP_TALLIES)} WHERE created_at >= ${from} AND created_at < ${to}) s) both_sides
      WHERE tenant_id = ${tenantId} GROUP BY slot, ${NAMES}
      HAVING ${eachCount((count) => `sum(${count}) < 0`, ' OR ')}
        OR (slot > ${new Date(removedUntil)} AND (${eachCount((count) => `sum(${count}) > 0`, ' OR ')})) ORDER BY slot LIMIT 1`;
    if (wrong) return wrong.slot;
  }
}
