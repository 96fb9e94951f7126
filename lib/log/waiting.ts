import type { Database } from '@/lib/db/database';
import { readTogether } from '@/lib/db/read-together';
import type { RunState } from '@/lib/domain/run/state';

/** Raw, to count both kinds in one round trip, each on its partial index. */
const WAITING = `
  SELECT (
    SELECT count(*) FROM approvals
    WHERE tenant_id = $1 AND context = $2 AND agent = $3 AND status = 'pending' AND expires_at > $4
  ) + (
    SELECT count(*) FROM steps s JOIN runs r USING (tenant_id, run_id)
    WHERE s.tenant_id = $1 AND s.kind = 'question' AND s.status = 'pending' AND r.context = $2 AND s.agent = $3
  ) AS waiting`;

/** An agent's requests and questions that wait for a person, in all its runs. */
export async function countWaiting(
  db: Database,
  tenantId: string,
  { context, agent }: Pick<RunState, 'context' | 'agent'>,
  now: number,
): Promise<number> {
  const values = [tenantId, context, agent, new Date(now)];
  const { rows } = await readTogether(db, ['waiting', tenantId, context, agent], () =>
    db.pool.query<{ waiting: string }>({ name: 'waiting', text: WAITING, values }),
  );
  return Number(rows[0]?.waiting);
}
