import type { RiskLevel } from '@/lib/core/vocabulary';
import type { FlagKind } from '@/lib/core/vocabulary';
import type { Database } from '@/lib/db/database';
import { MICROS } from '@/lib/domain/models/cost';
import { closedRequest, SECONDS_ALLOWED, SECONDS_WAITED } from '@/lib/log/removal/totals';
import { SLOT_MS, STEP_TALLIES, TALLY_COUNTS, TALLY_KEY } from '@/lib/log/tallies';
import { and, rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import { EMPTY, figuresFrom, type DashboardFigures, type Tally } from '@/lib/views/watch/dashboard-figures';

const NARROWED_BY = ['agent', 'tool', 'environment'] as const;
type Slice = { tenantId: string } & Partial<Record<(typeof NARROWED_BY)[number], string>>;

const between = (column: string, bounds: number[]) =>
  sql`${verbatim(column)} >= ${new Date(bounds[0] ?? 0)} AND ${verbatim(column)} < ${new Date(bounds.at(-1) ?? 0)}`;

function narrowed({ tenantId, agent, tool, environment }: Slice, environmentOf = sql`s.environment`): Sql {
  return and(
    sql`s.tenant_id = ${tenantId}`,
    agent && sql`s.agent = ${agent}`,
    tool && sql`s.tool = ${tool}`,
    environment && sql`${environmentOf} = ${environment}`,
  );
}

export const hasClosed = (row: 'a' | 's') => verbatim(closedRequest(row));
const CLOSED = hasClosed('s');

/** Conditions on `approvals s`: the closed requests that were made from the first bound up to the last. */
function requestsIn(slice: Slice, bounds: number[]): Sql {
  const environment = sql`(SELECT environment FROM steps p WHERE (p.tenant_id, p.run_id, p.step_id) = (s.tenant_id, s.run_id, s.step_id))`;
  return and(narrowed(slice, environment), between('s.requested_at', bounds), CLOSED);
}

/**
 * What follows `FROM`, for the tallies `s` from the first bound up to the last. Those two may fall inside a slot, whose
 * part is then counted from its steps. The bounds between them may not.
 */
function talliesIn(slice: Slice, bounds: number[]): Sql {
  const [from = 0, to = 0] = [bounds[0], bounds.at(-1)];
  const first = Math.min(to, Math.ceil(from / SLOT_MS) * SLOT_MS);
  const last = Math.max(first, Math.floor(to / SLOT_MS) * SLOT_MS);
  return sql`(SELECT tenant_id, ${verbatim([...TALLY_KEY, ...TALLY_COUNTS].join(', '))} FROM tallies WHERE ${between('slot', [first, last])}
    UNION ALL ${verbatim(STEP_TALLIES)} WHERE ${between('created_at', [from, first])}
    UNION ALL ${verbatim(STEP_TALLIES)} WHERE ${between('created_at', [last, to])}) s WHERE ${narrowed(slice)}`;
}

function replaysIn(slice: Slice, bounds: number[]): Sql {
  const ofRun = sql`SELECT 1 FROM steps p WHERE p.tenant_id = s.tenant_id AND p.run_id = s.subject`;
  return and(
    sql`s.tenant_id = ${slice.tenantId} AND s.kind = 'replay' AND ${between('s.checked_at', bounds)}`,
    ...NARROWED_BY.map((by) => slice[by] && sql`EXISTS (${ofRun} AND p.${verbatim(by)} = ${slice[by]})`),
  );
}

const count = (condition: string) => verbatim(`(count(*) FILTER (WHERE ${condition}))::int`);
const [WAITED, ALLOWED] = [verbatim(SECONDS_WAITED), verbatim(SECONDS_ALLOWED)];

/** Conditions on `removed_totals s`. A quarter of an hour counts in the period in which it begins. */
const removedIn = (kind: 'request' | 'replay', slice: Slice, bounds: number[]) =>
  and(narrowed(slice), sql`s.kind = ${kind}`, between('s.slot', bounds));

/** What follows `FROM`: a row `s` for each closed request, and for each total of removed ones, which has no `own` wait. */
const allRequestsIn = (slice: Slice, bounds: number[]) => sql`(
  SELECT requested_at AS at, status, 1 AS n, ${WAITED} AS own, ${WAITED} AS waited, ${ALLOWED} AS allowed, ${WAITED} / ${ALLOWED} AS used
  FROM approvals s WHERE ${requestsIn(slice, bounds)}
  UNION ALL SELECT slot, status, count, NULL, waited, allowed, used FROM removed_totals s WHERE ${removedIn('request', slice, bounds)}) s`;

const allReplaysIn = (slice: Slice, bounds: number[]) => sql`(
  SELECT checked_at AS at, ok, 1 AS n FROM checks s WHERE ${replaysIn(slice, bounds)}
  UNION ALL SELECT slot, status = 'identical', count FROM removed_totals s WHERE ${removedIn('replay', slice, bounds)}) s`;

const total = (condition: string) => verbatim(`coalesce(sum(n) FILTER (WHERE ${condition}), 0)::int`);

/** The requests that retention spares are no fair sample, so a period that has lost any has no percentiles. */
const waitAt = (share: number) =>
  verbatim(`CASE WHEN count(own) = count(*) THEN percentile_cont(${share}) WITHIN GROUP (ORDER BY own) END`);

const CALLS = sql`sum(calls)::float8 AS calls, sum(blocked)::float8 AS blocked, sum(recoveries)::float8 AS recoveries,
  sum(unknown)::float8 AS unknown, nullif(sum(tokens), 0) AS tokens,
  CASE WHEN sum(priced_tokens) > 0 THEN sum(cost_micros) / ${verbatim(String(MICROS))} END AS cost,
  sum(tokens - priced_tokens) AS unpriced_tokens`;
const REQUESTS = sql`${total(`status = 'approved'`)} AS approved, ${total(`status = 'rejected'`)} AS rejected,
  ${total(`status = 'edited'`)} AS edited, ${total(`status = 'expired'`)} AS expired,
  sum(waited) / sum(n) AS pending_mean, sum(allowed) / sum(n) AS sla_mean, sum(used) / sum(n) AS sla_used,
  ${waitAt(0.5)} AS pending_median, ${waitAt(0.95)} AS pending_p95`;
const REPLAYS = sql`sum(n)::int AS replays, ${total('ok')} AS replays_identical`;

/** Raw: buckets and percentiles, from each bound up to the next. A call and its request count where the call was made. */
export async function tally(db: Database, slice: Slice, bounds: number[]): Promise<DashboardFigures[]> {
  const instants = bounds.map((ms) => new Date(ms).toISOString());
  const grouped = (time: Sql, columns: Sql, from: Sql) => rows<Partial<Tally> & { bucket: number }>(db)`
    SELECT width_bucket(${time}, ${instants}::timestamptz[]) AS bucket, ${columns} FROM ${from} GROUP BY 1`;
  const parts = await Promise.all([
    grouped(sql`s.slot`, CALLS, talliesIn(slice, bounds)),
    grouped(sql`s.at`, REQUESTS, allRequestsIn(slice, bounds)),
    grouped(sql`s.at`, REPLAYS, allReplaysIn(slice, bounds)),
  ]);
  const tallies = bounds.slice(1).map(() => ({ ...EMPTY }));
  for (const { bucket, ...part } of parts.flat()) Object.assign(tallies[bucket - 1] ?? {}, part);
  return tallies.map(figuresFrom);
}

/** Raw: grouping sets. Each risk level comes first, with no tool, and then the busiest tools. */
export const readVolume = (db: Database, slice: Slice, bounds: number[], limit: number) =>
  rows<{ tool: string | null; risk_level: RiskLevel; calls: number; blocked: number }>(db)`
    SELECT tool, risk_level, sum(calls)::float8 AS calls, sum(blocked)::float8 AS blocked
    FROM ${talliesIn(slice, bounds)} AND tool <> '' GROUP BY GROUPING SETS ((risk_level), (risk_level, tool))
    ORDER BY tool IS NOT NULL, calls DESC, tool LIMIT ${limit}`;

/** Raw: filtered counts. */
export const readDecidedTools = (db: Database, slice: Slice, bounds: number[]) =>
  rows<{ tool: string; decided: number; approved: number }>(db)`
    SELECT tool, ${count(`status <> 'expired'`)} AS decided, ${count(`status = 'approved'`)} AS approved
    FROM approvals s WHERE ${requestsIn(slice, bounds)} GROUP BY tool ORDER BY approved DESC, tool`;

/** Raw: it spreads a list. For each kind of flag, how often it was raised and what people then did. */
export const readFlagFates = (db: Database, slice: Slice, bounds: number[]) =>
  rows<{ kind: FlagKind } & Record<'raised' | 'approved' | 'edited' | 'rejected', number>>(db)`
    SELECT kind, count(*)::int AS raised, ${count(`status = 'approved'`)} AS approved, ${count(`status = 'edited'`)} AS edited,
      ${count(`status = 'rejected'`)} AS rejected
    FROM approvals s, unnest(flags) kind WHERE ${requestsIn(slice, bounds)} GROUP BY kind ORDER BY raised DESC, kind`;

type ReviewerFigure = 'votes' | 'approvals' | 'median_seconds' | 'longest_streak' | 'current_streak';

/** Raw: a window. Each vote that is not an approval starts another stretch of that person's. */
export const readReviewers = (db: Database, slice: Slice, bounds: number[]) =>
  rows<{ user_id: string } & Record<ReviewerFigure, number>>(db)`
    WITH votes AS (
      SELECT d.user_id, d.kind, date_part('epoch', d.decided_at - s.requested_at) AS seconds,
        count(*) FILTER (WHERE d.kind <> 'approve') OVER (PARTITION BY d.user_id ORDER BY d.decided_at, d.approval_id) AS stretch
      FROM approvals s JOIN decisions d USING (tenant_id, approval_id)
      WHERE ${requestsIn(slice, bounds)} AND d.decided_at > s.requested_at),
    streaks AS (SELECT user_id, stretch, ${count(`kind = 'approve'`)} AS length FROM votes GROUP BY 1, 2)
    SELECT user_id, count(*)::int AS votes, ${count(`kind = 'approve'`)} AS approvals,
      percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS median_seconds,
      (SELECT max(length) FROM streaks k WHERE k.user_id = v.user_id) AS longest_streak,
      (SELECT length FROM streaks k WHERE k.user_id = v.user_id ORDER BY stretch DESC LIMIT 1) AS current_streak
    FROM votes v GROUP BY user_id ORDER BY votes DESC, user_id LIMIT 200`;

/** Raw: nearly all calls succeed, so those are counted as the rest, which needs every total to be of one moment. */
export function readTotals(db: Database, tenantId: string) {
  const own = sql`tenant_id = ${tenantId}`;
  return rows<{ total: string; label: string; value: number | null }>(db)`
    WITH removed AS (SELECT kind, status, sum(count) AS n, sum(waited) AS waited, sum(allowed) AS allowed
        FROM removed_totals WHERE ${own} GROUP BY 1, 2),
      others AS (SELECT status, sum(n) AS n FROM (
        SELECT status, count(*) AS n FROM steps WHERE ${own} AND kind = 'call' AND status <> 'succeeded' GROUP BY 1
        UNION ALL SELECT status, n FROM removed WHERE kind = 'call') calls GROUP BY 1),
      replays AS (SELECT CASE WHEN ok THEN 'identical' ELSE 'different' END AS status, count(*) AS n
        FROM checks WHERE ${own} AND kind = 'replay' GROUP BY 1
        UNION ALL SELECT status, n FROM removed WHERE kind = 'replay'),
      tallied AS (SELECT ${CALLS} FROM tallies WHERE ${own}),
      requests AS (SELECT status, count(*) AS n, sum(${WAITED}) AS waited, sum(${ALLOWED}) AS allowed
        FROM approvals s WHERE ${own} AND ${CLOSED} GROUP BY 1
        UNION ALL SELECT status, n, waited, allowed FROM removed WHERE kind = 'request')
    SELECT 'calls' AS total, status AS label, n::float8 AS value FROM others
    UNION ALL SELECT 'calls', 'succeeded', coalesce(calls, 0) - (SELECT coalesce(sum(n), 0) FROM others) FROM tallied
    UNION ALL SELECT 'recoveries', '', recoveries FROM tallied
    UNION ALL SELECT 'tokens', '', tokens FROM tallied
    UNION ALL SELECT 'cost', '', cost FROM tallied
    UNION ALL SELECT 'unpriced_tokens', '', unpriced_tokens FROM tallied
    UNION ALL SELECT 'requests', status, sum(n) FROM requests GROUP BY 2
    UNION ALL SELECT 'waited', '', sum(waited) FROM requests
    UNION ALL SELECT 'allowed', '', sum(allowed) FROM requests
    UNION ALL SELECT 'replays', status, sum(n) FROM replays GROUP BY 2
    UNION ALL SELECT 'unverified', '', count(*) FROM checks WHERE ${own} AND kind = 'verify' AND NOT ok
    UNION ALL SELECT 'alerts', kind, count(*) FROM alerts WHERE ${own} AND open_key IS NOT NULL GROUP BY 2
    UNION ALL SELECT 'failing_channels', '', count(*) FROM channels WHERE ${own} AND failures > 0 AND user_id IS NULL`;
}
