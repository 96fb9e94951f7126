import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import type { RunRef } from '@/lib/log/read';
import { SLOT_MS, STEP_TALLIES, TALLY_COUNTS, TALLY_KEY } from '@/lib/log/tallies';
import { rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import { inScope, type Place, type Walk } from './walks';

const RUNS_A_PAGE = 20;

export type Row = Record<string, unknown>;

const rowsOf = (table: string, where: string) =>
  `(SELECT coalesce(json_agg(r), '[]') FROM ${table} r WHERE ${where})`;

export type StoredRun = Place & { run_id: string; seq: number | null; tables: Record<string, Row[]> };

const OWN = 'r.tenant_id = page.tenant_id AND r.run_id = page.run_id';
const OWN_ROWS = ['steps', 'snapshots', 'approvals'].map((table) => `'${table}', ${rowsOf(table, OWN)}`);

const withTables = (runs: Sql, tenant?: string) => sql`
  SELECT page.tenant_id, page.run_id, s.stream_id, s.seq, json_build_object(
    'streams', json_build_array(json_build_object('state', s.state, 'run_id', page.run_id)),
    'runs', json_build_array(page), ${verbatim(OWN_ROWS.join(', '))},
    'decisions', (SELECT coalesce(json_agg(d), '[]') FROM approvals r JOIN decisions d USING (tenant_id, approval_id) WHERE ${verbatim(OWN)})
  ) AS tables
  FROM (SELECT * FROM runs WHERE ${runs}) page
  LEFT JOIN LATERAL (SELECT * FROM streams WHERE tenant_id = page.tenant_id AND stream_id = 'run:' || page.run_id LIMIT 1) s ON true
  WHERE ${inScope('page', tenant)} ORDER BY page.tenant_id, page.run_id`;

export const RUN_TABLES: Walk<StoredRun> = {
  page: ({ tenant_id, run_id = '' }, tenant) => {
    const next = sql`(tenant_id, run_id) > (${tenant_id}, ${run_id}) ORDER BY tenant_id, run_id LIMIT ${RUNS_A_PAGE}`;
    return withTables(next, tenant);
  },
  more: ({ length }) => length === RUNS_A_PAGE,
};

/** Raw: one statement reads a run's head and its rows, so they are of one moment. */
export const readRunTables = (db: Database, { tenantId, runId }: RunRef) =>
  rows<StoredRun>(db)`${withTables(sql`tenant_id = ${tenantId} AND run_id = ${runId}`)}`;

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

/** Raw: one statement sees a day of both tables as of one moment. It gives the first slot where they differ. */
export async function findWrongTally(db: Database, tenantId: string): Promise<Date | undefined> {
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
      HAVING ${eachCount((count) => `sum(${count}) <> 0`, ' OR ')} ORDER BY slot LIMIT 1`;
    if (wrong) return wrong.slot;
  }
}
