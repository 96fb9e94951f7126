import type { Database } from '@/lib/db/database';
import { holds, member } from '@/lib/queries/json-text';
import { firstRows, type Holding, holdsText, type Sought } from '@/lib/queries/runs/search';
import { and, rows, sql, verbatim } from '@/lib/queries/sql';
import { hasClosed } from '@/lib/queries/watch/tally';
import { PERMITTED, type ToolUse } from '@/lib/views/audit/calls';
import { findAdminEvents } from './events';

const COLUMNS = ['agent', 'tool', 'status', 'reference', 'run_id', 'environment', 'risk_level'] as const;

const APPROVAL = sql`SELECT 1 FROM approvals a
  WHERE a.tenant_id = s.tenant_id AND a.run_id = s.run_id AND a.step_id = s.step_id`;
const HAS_APPROVAL = sql`EXISTS (${APPROVAL})`;
const ONLY = {
  requests: HAS_APPROVAL,
  closed_requests: sql`EXISTS (${APPROVAL} AND ${hasClosed('a')})`,
  recoveries: sql`s.recovered`,
  with_tokens: sql`EXISTS (SELECT 1 FROM steps m WHERE m.tenant_id = s.tenant_id AND m.run_id = s.run_id AND m.tokens > 0)`,
};
/** A request that a grant freed was decided by nobody. */
const BY_PEOPLE = sql`(${HAS_APPROVAL} AND NOT ${holds('s.state', '"grant":{')})`;
const VERDICTS = new Map([
  ['allowed', sql`s.status = ANY(${PERMITTED}) AND NOT ${BY_PEOPLE}`],
  ['approved', sql`s.status = ANY(${PERMITTED}) AND ${BY_PEOPLE}`],
]);

export interface CallSearch extends Partial<Record<(typeof COLUMNS)[number] | 'verdict' | 'person', string>> {
  tenantId: string;
  from?: Date;
  to?: Date;
  sought?: Sought;
  only?: keyof typeof ONLY;
  /** Each tool's calls before `until` are left out. */
  except: { tool: string; until: Date }[];
}

/** The person is looked up in the record, so that someone who has left is still found. */
async function decidedBy(db: Database, tenantId: string, email: string) {
  const events = await findAdminEvents<'member_set'>(db, tenantId, { holding: [member('email', email)] });
  const ids = events.flatMap(({ payload }) => (payload.email === email && payload.user_id) || []);
  return sql`(s.run_id, s.step_id) IN (SELECT a.run_id, a.step_id FROM decisions d
    JOIN approvals a USING (tenant_id, approval_id) WHERE d.tenant_id = ${tenantId} AND d.user_id = ANY(${[...new Set(ids)]}))`;
}

const textOf = (db: Database, { tenantId, sought }: CallSearch) =>
  sought && holdsText(db, tenantId, sought, { run: sql`s.run_id`, step: sql`s.step_id` });

/** Conditions on `steps s`. Only those that were asked for are written, so that the planner can choose an index. */
async function matching(db: Database, search: CallSearch, text: Holding | undefined) {
  const { tenantId, from, to, verdict, only, person, except } = search;
  return and(
    sql`s.tenant_id = ${tenantId} AND s.kind = 'call'`,
    from && sql`s.created_at >= ${from}`,
    to && sql`s.created_at < ${to}`,
    ...COLUMNS.map((column) => search[column] && sql`s.${verbatim(column)} = ${search[column]}`),
    verdict && (VERDICTS.get(verdict) ?? sql`s.status = ${verdict}`),
    text?.narrowed,
    only && ONLY[only],
    person && (await decidedBy(db, tenantId, person)),
    ...except.map(({ tool, until }) => sql`NOT (s.tool = ${tool} AND s.created_at < ${until})`),
  );
}

export type CallRow = Record<'run_id' | 'step_id' | 'state', string> & {
  created_at: Date;
  reference: string | null;
};

/** Raw: subqueries on tables with no relation. The first comparison is for the indexes that end with the time. */
export async function findCalls(db: Database, search: CallSearch, limit: number, last?: unknown[]) {
  const older =
    last &&
    sql`s.created_at <= ${last[0]} AND (s.created_at, s.run_id, s.step_id) < (${last[0]}, ${last[1]}, ${last[2]})`;
  const text = await textOf(db, search);
  const where = and(await matching(db, search, text), older);
  const calls = sql`SELECT run_id, step_id, created_at, reference, state FROM steps s WHERE ${where}`;
  return rows<CallRow>(
    db,
  )`${firstRows(calls, 's', 'created_at DESC, run_id DESC, step_id DESC', limit, text)}`;
}

/** Raw: filtered counts. */
export async function countCalls(db: Database, search: CallSearch, limit: number, last?: string[]) {
  const text = await textOf(db, search);
  const where = and(
    await matching(db, search, text),
    text?.each,
    last && sql`(s.tool, s.agent) > (${last[0]}, ${last[1]})`,
  );
  return rows<Omit<ToolUse, 'last_at'> & { last_at: Date }>(db)`
    SELECT tool, agent, count(*)::int AS calls, count(operation_id)::int AS sent,
      count(*) FILTER (WHERE status IN ('blocked', 'rejected'))::int AS refused,
      count(*) FILTER (WHERE status = 'pending')::int AS waiting, max(created_at) AS last_at
    FROM steps s WHERE ${where} GROUP BY tool, agent ORDER BY tool, agent LIMIT ${limit}`;
}
