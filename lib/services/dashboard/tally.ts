import { EMPTY, figuresFrom, type DashboardFigures, type Tally } from '@/lib/domain/dashboard/figures';
import type { Gate } from '@/lib/runtime/gate';
import { Where } from '@/lib/services/audit/filter';

export interface Slice {
  tenantId: string;
  agent?: string;
  tool?: string;
  environment?: string;
}

/** Conditions on `steps s`, or on `approvals s`, from the first bound up to the last. */
export function within(
  { tenantId, agent, tool, environment }: Slice,
  bounds: number[],
  table: 'steps' | 'approvals',
): Where {
  const time = table === 'steps' ? 's.created_at' : 's.requested_at';
  const where = new Where().and(
    `s.tenant_id = ? AND ${time} >= ? AND ${time} < ?`,
    tenantId,
    new Date(bounds[0] ?? 0),
    new Date(bounds.at(-1) ?? 0),
  );
  if (agent) where.and('s.agent = ?', agent);
  if (tool) where.and('s.tool = ?', tool);
  if (environment) {
    const own =
      'SELECT environment FROM steps p WHERE (p.tenant_id, p.run_id, p.step_id) = (s.tenant_id, s.run_id, s.step_id)';
    where.and(`${table === 'steps' ? 's.environment' : `(${own})`} = ?`, environment);
  }
  // An edit that its editor's vote completes was never before anyone else.
  return table === 'steps'
    ? where
    : where.and(`s.status IN ('approved', 'rejected', 'edited', 'expired') AND s.closed_at > s.requested_at`);
}

export const count = (condition: string, name: string) =>
  `(count(*) FILTER (WHERE ${condition}))::int AS ${name}`;
const seconds = (to: string) => `extract(epoch FROM ${to} - requested_at)::float8`;
/** A deadline holds from its own time, however late it is logged. */
const WAITED = seconds('least(closed_at, expires_at)');

const CALLS = [
  count(`kind = 'call'`, 'calls'),
  count(`status = 'blocked'`, 'blocked'),
  count('recovered', 'recoveries'),
  count(`status = 'unknown'`, 'unknown'),
  'sum(tokens) AS tokens',
];
const REQUESTS = [
  ...['approved', 'rejected', 'edited', 'expired'].map((status) => count(`status = '${status}'`, status)),
  `avg(${WAITED}) AS pending_mean`,
  `percentile_cont(0.5) WITHIN GROUP (ORDER BY ${WAITED}) AS pending_median`,
  `percentile_cont(0.95) WITHIN GROUP (ORDER BY ${WAITED}) AS pending_p95`,
  `avg(${seconds('expires_at')}) AS sla_mean`,
  `avg(${WAITED} / ${seconds('expires_at')}) AS sla_used`,
];

function replaysIn({ tenantId, ...narrowed }: Slice, bounds: number[]): Where {
  const where = new Where().and(
    `s.tenant_id = ? AND s.kind = 'replay' AND s.checked_at >= ? AND s.checked_at < ?`,
    tenantId,
    new Date(bounds[0] ?? 0),
    new Date(bounds.at(-1) ?? 0),
  );
  for (const column of ['agent', 'tool', 'environment'] as const) {
    const has = `EXISTS (SELECT 1 FROM steps p WHERE p.tenant_id = s.tenant_id AND p.run_id = s.subject AND p.${column} = ?)`;
    if (narrowed[column]) where.and(has, narrowed[column]);
  }
  return where;
}

/** The figures from each bound up to the next. A call and its request count where the call was made. */
export async function tally(gate: Gate, slice: Slice, bounds: number[]): Promise<DashboardFigures[]> {
  const grouped = async (table: string, time: string, columns: string[], { sql, values }: Where) => {
    const bucket = `width_bucket(s.${time}, $${values.length + 1}::timestamptz[])`;
    const text = `SELECT ${bucket} AS bucket, ${columns.join(', ')} FROM ${table} s WHERE ${sql} GROUP BY 1`;
    const instants = bounds.map((ms) => new Date(ms).toISOString());
    return (await gate.db.pool.query<Partial<Tally> & { bucket: number }>(text, [...values, instants])).rows;
  };
  const parts = await Promise.all([
    grouped('steps', 'created_at', CALLS, within(slice, bounds, 'steps')),
    grouped('approvals', 'requested_at', REQUESTS, within(slice, bounds, 'approvals')),
    grouped(
      'checks',
      'checked_at',
      [count('true', 'replays'), count('ok', 'replays_identical')],
      replaysIn(slice, bounds),
    ),
  ]);
  const tallies = bounds.slice(1).map(() => ({ ...EMPTY }));
  for (const { bucket, ...part } of parts.flat()) Object.assign(tallies[bucket - 1] ?? {}, part);
  return tallies.map(figuresFrom);
}
