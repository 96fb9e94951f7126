import type { Database } from '@/lib/db/database';
import type { Agent } from '@/lib/domain/permissions';
import type { RunState } from '@/lib/domain/run/state';
import { ROLLOVER_BYTES } from '@/lib/log/implicit-runs';
import { rows, verbatim } from '@/lib/queries/sql';

/** Raw: a run's state and size are in its stream, which Prisma has no relation to. */
export async function readLastRunBetween(
  db: Database,
  { tenantId, context, agent }: Agent,
  first: string,
  last: string,
) {
  const [row] = (await rows(db)`
    SELECT s.state, s.bytes FROM (
      SELECT run_id FROM runs WHERE tenant_id = ${tenantId} AND run_id BETWEEN ${first} AND ${last}
        AND context = ${context} AND agent = ${agent} AND run_id ~ ${`^${first}(-[0-9]{6})?$`}
      ORDER BY run_id DESC LIMIT 1) r,
    LATERAL (SELECT state, ${verbatim(ROLLOVER_BYTES)} AS bytes FROM streams WHERE tenant_id = ${tenantId} AND stream_id = 'run:' || r.run_id LIMIT 1) s`) as {
    state: string;
    bytes: number;
  }[];
  return row && { run: JSON.parse(row.state) as RunState, bytes: Number(row.bytes) };
}

/** Raw: it looks inside the state of each of the agent's open conversations, all of which have a due time. */
export async function readRunThatAnnounced(db: Database, { tenantId, context, agent }: Agent, useId: string) {
  const [row] = (await rows(db)`
    SELECT s.state FROM runs r,
    LATERAL (SELECT state FROM streams WHERE tenant_id = ${tenantId} AND stream_id = 'run:' || r.run_id LIMIT 1) s
    WHERE r.due_at IS NOT NULL AND r.tenant_id || '' = ${tenantId} AND r.context = ${context} AND r.agent = ${agent}
      AND strpos(s.state, ${`"use_id":${JSON.stringify(useId)}`}) > 0
    ORDER BY r.due_at DESC LIMIT 1`) as { state: string }[];
  return row && (JSON.parse(row.state) as RunState);
}
