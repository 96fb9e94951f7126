import type { Database } from '@/lib/db/database';
import { can, type Staff } from '@/lib/domain/permissions';
import type { RunState } from '@/lib/domain/run/state';
import { readRuns } from '@/lib/log/read';
import { and, rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import { type Relative, RELATIVES_SHOWN } from '@/lib/views/runs/types';
import { firstRows, holdsText, type Sought } from './search';

/** The run has asked something of approvers, or left them something to settle. */
const CONCERNS_APPROVERS = sql`(
  r.implicit_key IS NOT NULL AND r.status <> 'running' OR r.incident_at IS NOT NULL
  OR EXISTS (SELECT 1 FROM approvals a WHERE a.tenant_id = r.tenant_id AND a.run_id = r.run_id)
  OR EXISTS (SELECT 1 FROM steps s WHERE s.tenant_id = r.tenant_id AND s.run_id = r.run_id
    AND (s.kind = 'question' OR s.spot_check IS NOT NULL OR s.status = 'unknown' OR s.ledger IN ('task', 'attended'))))`;

const visibleTo = (who: Staff) =>
  and(sql`runs r WHERE r.tenant_id = ${who.tenantId}`, !can(who, 'read_all_runs') && CONCERNS_APPROVERS);

/** Raw: what a person may see depends on tables with no relation to runs. */
export const maySeeRun = async (db: Database, who: Staff, runId: string) =>
  (await rows(db)`SELECT 1 FROM ${visibleTo(who)} AND r.run_id = ${runId}`).length > 0;

const COLUMNS = ['status', 'agent', 'context', 'parent_run_id', 'rating'] as const;
type Search = Partial<Record<(typeof COLUMNS)[number], string>> & { sought?: Sought; limit: number };

/** Raw, as `maySeeRun` is. Newest first. */
export async function findRuns(
  db: Database,
  who: Staff,
  { sought, limit, ...by }: Search,
  last = ['infinity', ''],
) {
  const text = sought && (await holdsText(db, who.tenantId, sought, { run: sql`r.run_id` }));
  const from = and(
    sql`${visibleTo(who)} AND (started_at, run_id) < (${last[0]}, ${last[1]})`,
    ...COLUMNS.map((column) => by[column] !== undefined && sql`${verbatim(column)} = ${by[column]}`),
    text?.narrowed,
  );
  return rows<{ run_id: string; started_at: Date }>(
    db,
  )`${firstRows(sql`SELECT run_id, started_at FROM ${from}`, 'r', 'started_at DESC, run_id DESC', limit, text)}`;
}

/** Raw, as `maySeeRun` is. One more of each relation than is shown, which tells the page that there are others. */
export function readRelatives(db: Database, who: Staff, { run_id, parent_run_id, root_run_id }: RunState) {
  const related = (relation: Relative['relation'], condition: Sql) => sql`(
    SELECT ${relation}::text AS relation, run_id, agent, status FROM ${visibleTo(who)} AND ${condition}
    ORDER BY started_at, run_id LIMIT ${RELATIVES_SHOWN + 1})`;
  return rows<Relative>(db)`${related('parent', sql`run_id = ${parent_run_id}`)}
    UNION ALL ${related('child', sql`root_run_id = ${root_run_id ?? run_id} AND parent_run_id = ${run_id}`)}`;
}

/** The states of the runs that these rows belong to. */
export function runsOf(db: Database, tenantId: string, owned: { run_id: string }[]) {
  const ids = owned.map(({ run_id }) => run_id);
  return readRuns(db, tenantId, ids);
}
