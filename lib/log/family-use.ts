import type { Database } from '@/lib/db/database';
import type { QuotaUse } from '@/lib/domain/run/events';
import { COUNTED, familyBucket } from '@/lib/domain/run/quotas';
import type { RunRef } from './read';

const sum = (name: keyof QuotaUse) => `coalesce(sum((state ->> '${name}')::float8), 0) AS ${name}`;

// One statement, so that the totals and the turn are of one moment.
const FAMILY_USE = `
  SELECT ${COUNTED.map(sum).join(', ')},
    (SELECT coalesce(max(turn), 0) FROM limit_charges WHERE tenant_id = $1 AND bucket = $4) AS turn
  FROM (
    SELECT (SELECT state::json FROM streams s WHERE s.tenant_id = $1 AND s.stream_id = 'run:' || r.run_id) AS state
    FROM (SELECT $3::text AS run_id UNION ALL SELECT run_id FROM runs WHERE tenant_id = $1 AND root_run_id = $3) r
    WHERE r.run_id <> $2 OFFSET 0) others`;

export async function readFamilyUse(db: Database, { tenantId, runId }: RunRef, rootRunId: string) {
  const { rows } = await db.pool.query(FAMILY_USE, [tenantId, runId, rootRunId, familyBucket(rootRunId)]);
  return rows[0] as QuotaUse & { turn: number };
}
