import type { Database } from '@/lib/db/database';
import { holds, member, valueIn } from '@/lib/queries/json-text';
import { rows, type Sql, sql } from '@/lib/queries/sql';
import type { Lack } from '@/lib/views/watch/readiness';

/** The log is checked by its latest entries of each kind. `verify` checks them all. */
const LATEST = 200;

const hasEvent = (tenantId: string, type: string, step: Sql, more = sql`true`) => sql`EXISTS (
  SELECT 1 FROM events e WHERE e.tenant_id = ${tenantId} AND e.stream_id = 'run:' || s.run_id AND e.seq >= s.seq
    AND e.step_id = ${step} AND ${holds('e.body', member('event_type', type))} AND ${more})`;
const latestLogged = (where: Sql, step: Sql) => (tenantId: string) =>
  sql`SELECT run_id AS name, ${hasEvent(tenantId, 'tool_call', step)} AS holds
    FROM (SELECT * FROM steps WHERE tenant_id = ${tenantId} AND ${where} ORDER BY created_at DESC LIMIT ${LATEST}) s`;

const PROBES = {
  unjudged_edit: latestLogged(sql`status = 'edited'`, valueIn('s.state', 'replaced_by')),
  unlogged_call: latestLogged(sql`kind = 'call'`, sql`s.step_id`),
  unlogged_decision: (tenantId) => sql`
    SELECT s.run_id AS name, ${hasEvent(tenantId, 'approval_vote', sql`s.step_id`, holds('e.body', sql`d.user_id`))} AS holds
    FROM (SELECT * FROM approvals WHERE tenant_id = ${tenantId} ORDER BY requested_at DESC LIMIT ${LATEST}) a
    JOIN decisions d USING (tenant_id, approval_id) JOIN steps s USING (tenant_id, run_id, step_id)`,
  trigger_off: () => sql`
    SELECT name, EXISTS (SELECT 1 FROM pg_trigger WHERE tgname = name AND tgenabled <> 'D') AS holds
    FROM unnest(ARRAY['events', 'blobs', 'layouts', 'config_versions', 'seals', 'seal_leaves']) AS t, concat(t, '_append_only') AS name`,
} satisfies Partial<Record<Lack['why'], (tenantId: string) => Sql>>;
const CHECKS = {
  replay_differs: { kind: 'replay', orderBy: { checked_at: 'desc' } },
  unverified: { kind: 'verify', orderBy: undefined },
} as const;
export type Probe = keyof typeof PROBES | keyof typeof CHECKS;

/** Gives a row for each thing that it has checked. Raw: `PROBES` look in the log and in the catalogue. */
export async function runProbe(db: Database, tenant_id: string, why: Probe) {
  if (why !== 'replay_differs' && why !== 'unverified')
    return rows<{ name: string; holds: boolean }>(db)`${PROBES[why](tenant_id)}`;
  const { kind, orderBy } = CHECKS[why];
  const checks = await db.prisma.check.findMany({ where: { tenant_id, kind }, orderBy, take: LATEST });
  return checks.map(({ subject, ok }) => ({ name: subject, holds: ok }));
}

/** Raw: DISTINCT ON gives each agent's latest run that it opened itself, with its first event and its state. */
export const readLatestRuns = (db: Database, tenantId: string, status?: string) =>
  rows<{ agent: string; state: string; started: string }>(db)`
    SELECT DISTINCT ON (r.agent) r.agent, m.state,
      (SELECT body FROM events e WHERE e.tenant_id = ${tenantId} AND e.stream_id = m.stream_id AND e.seq = 1) AS started
    FROM (SELECT * FROM runs WHERE tenant_id = ${tenantId} AND ${status ? sql`status = ${status}` : sql`true`}
      ORDER BY started_at DESC LIMIT ${LATEST}) r
    JOIN streams m ON m.tenant_id = ${tenantId} AND m.stream_id = 'run:' || r.run_id
    WHERE ${valueIn('m.state', 'implicit')} IS NULL AND ${valueIn('m.state', 'rollback_of')} IS NULL
    ORDER BY r.agent, r.started_at DESC`;
