import type { Database } from '@/lib/db/database';
import type { LimitCharge } from '@/lib/domain/policy/types';
import type { UsageScope } from '@/lib/domain/run/facts';
import { type ChargeVault, openCharge } from './erased-charges';

export interface Usage {
  used: number;
  /** The last that has been taken. */
  turn: number;
  /** That of the step which is checked again. */
  own?: number;
}

/*
 * A call counts while it is open, however old, and once it has succeeded, for a window from its dispatch. At the
 * recheck a call counts only those ahead of it in line: those behind it were judged with it counted.
 */
const USAGE = `
  WITH own AS (SELECT turn FROM limit_charges WHERE tenant_id = $1 AND run_id = $4 AND step_id = $6 AND bucket = $2),
  counted AS (
    SELECT c.* FROM limit_charges c JOIN steps s USING (tenant_id, run_id, step_id)
    WHERE c.tenant_id = $1 AND c.bucket = $2 AND c.charged_at > $3 AND s.status = 'succeeded'
    UNION ALL
    SELECT c.* FROM steps s JOIN limit_charges c USING (tenant_id, run_id, step_id)
    WHERE s.tenant_id = $1 AND c.bucket = $2 AND s.status IN ('pending', 'approved', 'executing', 'unknown'))
  SELECT
    (SELECT coalesce(sum(amount::numeric), 0)::float8 FROM counted
     WHERE (run_id, step_id) IS DISTINCT FROM ($4, $5) AND turn < coalesce((SELECT turn FROM own), 2147483647)) AS used,
    (SELECT turn FROM own) AS own,
    (SELECT coalesce(max(turn), 0) FROM limit_charges WHERE tenant_id = $1 AND bucket = $2) AS last,
    (SELECT coalesce(json_agg(e), '[]') FROM erased_charges e WHERE tenant_id = $1 AND charged_at > $3) AS erased`;

interface Row {
  used: number;
  own: number | null;
  last: number;
  erased: { id: string; sealed: string }[];
}

export async function readUsage(
  { db, vault }: { db: Database; vault: ChargeVault },
  at: { tenantId: string; runId: string; now: number },
  { bucket, windowMs }: LimitCharge,
  scope: UsageScope,
): Promise<Usage> {
  const since = new Date(Math.max(0, at.now - windowMs));
  const values = [at.tenantId, bucket, since, at.runId, scope.without ?? '', scope.aheadOf ?? ''];
  const { rows } = await db.pool.query<Row>(USAGE, values);
  const { used, own, last, erased } = rows[0] as Row;
  const sealed = erased
    .map((row) => openCharge(vault, at.tenantId, row))
    .filter((charge) => charge.bucket === bucket);
  const ahead = sealed.filter(({ turn }) => turn < (own ?? Infinity));
  return {
    used: ahead.reduce((sum, { amount }) => sum + amount, used),
    turn: sealed.reduce((latest, { turn }) => Math.max(latest, turn), last),
    own: own ?? undefined,
  };
}
