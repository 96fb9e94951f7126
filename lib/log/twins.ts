import { digestOf } from '@/lib/core/hash';
import type { JsonObject } from '@/lib/core/json';
import type { Database } from '@/lib/db/database';
import type { StepRef } from '@/lib/domain/run/events';
import type { RunState } from '@/lib/domain/run/state';

export function fingerprintOf(
  tenantId: string,
  who: { context: string; agent: string },
  tool: string,
  params: JsonObject,
) {
  return digestOf([tenantId, who.context, who.agent, tool, params]).slice(0, 32);
}

/**
 * A write whose lease has run out is unknown already, whether or not the log says so yet.
 * Each branch fits one small index, however many finished calls share the fingerprint.
 */
export function unknownTwinSql(tenant: string, fingerprint: string, now: string): string {
  const unknownBy = (column: string) => `
    SELECT w.run_id, w.step_id FROM steps w
    WHERE w.${column} = ${fingerprint} AND w.status IN ('executing', 'unknown') AND w.tenant_id || '' = ${tenant}
      AND (w.status = 'unknown' OR (w.state::json #>> '{dispatch,lease_until}')::timestamptz <= ${now})`;
  return `${unknownBy('fingerprint')} UNION ALL ${unknownBy('origin_fingerprint')} LIMIT 1`;
}

export async function findUnknownTwin(db: Database, tenantId: string, fingerprint: string, now: number) {
  const text = unknownTwinSql('$1', '$2::text', '$3::timestamptz');
  const { rows } = await db.pool.query<StepRef>({
    name: 'unknown_twin',
    text,
    values: [tenantId, fingerprint, new Date(now)],
  });
  return rows[0];
}

/** The latest call with this fingerprint: of one run, or of any. */
export async function findLatestTwin(db: Database, tenantId: string, fingerprint: string, run?: RunState) {
  const { rows } = await db.pool.query<StepRef>(
    `SELECT run_id, step_id FROM steps
     WHERE fingerprint = $2 AND kind = 'call' AND tenant_id = $1 AND ($3::text IS NULL OR run_id = $3)
       AND created_at >= $4::timestamptz - interval '1 minute'
     ORDER BY created_at DESC, seq DESC LIMIT 1`,
    [tenantId, fingerprint, run?.run_id, run?.started_at ?? '-infinity'],
  );
  return rows[0];
}
