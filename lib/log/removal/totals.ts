import type { Transaction } from '@/lib/db/database';
import { SLOT_MS } from '@/lib/log/tallies';

/** Of a row of `approvals`. An edit that its editor's vote completes was never before anyone else. */
export const closedRequest = (row: string) =>
  `${row}.status IN ('approved', 'rejected', 'edited', 'expired') AND ${row}.closed_at > ${row}.requested_at`;
/** A deadline holds from its own time, however late it is logged. `extract` would give a numeric, which is slower. */
export const SECONDS_WAITED = `date_part('epoch', least(closed_at, expires_at) - requested_at)`;
export const SECONDS_ALLOWED = `date_part('epoch', expires_at - requested_at)`;

const SUMS = ['count', 'waited', 'allowed', 'used'];

const KEEP = `
  INSERT INTO removed_totals AS t (tenant_id, kind, slot, status, agent, tool, environment, ${SUMS.join(', ')})
  SELECT $1, kind, date_bin('${SLOT_MS} ms', at, 'epoch'), status, agent, tool, coalesce(environment, ''),
    count(*), sum(waited), sum(allowed), coalesce(sum(waited / nullif(allowed, 0)), 0)
  FROM (
    SELECT 'request' AS kind, requested_at AS at, status, agent, tool, run_id, ${SECONDS_WAITED} AS waited, ${SECONDS_ALLOWED} AS allowed
    FROM approvals a WHERE tenant_id = $1 AND run_id = ANY($2) AND ${closedRequest('a')}
    UNION ALL SELECT 'call', created_at, status, agent, coalesce(tool, ''), run_id, 0, 0
    FROM (SELECT * FROM steps WHERE tenant_id = $1 AND run_id = ANY($2) OFFSET 0) s WHERE kind = 'call' AND status <> 'succeeded'
    UNION ALL SELECT 'replay', checked_at, CASE WHEN ok THEN 'identical' ELSE 'different' END,
      (SELECT agent FROM runs WHERE tenant_id = $1 AND run_id = subject), '', subject, 0, 0
    FROM checks WHERE tenant_id = $1 AND kind = 'replay' AND subject = ANY($2)) each,
  LATERAL (SELECT state::json ->> 'environment' AS environment FROM streams WHERE tenant_id = $1 AND stream_id = 'run:' || run_id LIMIT 1) run
  GROUP BY 2, 3, 4, 5, 6, 7
  ON CONFLICT (tenant_id, kind, slot, status, agent, tool, environment)
  DO UPDATE SET ${SUMS.map((sum) => `${sum} = t.${sum} + excluded.${sum}`).join(', ')}`;

/** The dashboard counts requests, replays and how calls ended from rows that go with their runs. */
export async function keepTotals(tx: Transaction, tenantId: string, runIds: string[]): Promise<void> {
  await tx.$executeRawUnsafe(KEEP, tenantId, runIds);
}
