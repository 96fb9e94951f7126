import type { Database } from '@/lib/db/database';
import type { StepRef } from '@/lib/domain/run/events';

/* A lock is held by the step that took its bucket's last turn, for as long as that is executing or unknown. */
const LAST_TURN = `
  SELECT c.turn, c.run_id, c.step_id, (
    SELECT status IN ('executing', 'unknown') FROM steps s
    WHERE s.tenant_id = $1 AND s.run_id = c.run_id AND s.step_id = c.step_id) AS holds
  FROM limit_charges c WHERE c.tenant_id = $1 AND c.bucket = $2 ORDER BY c.turn DESC LIMIT 1`;

/** `turn` is the one that the next holder takes. If another takes it first, the append fails. */
export async function readLock(
  db: Database,
  tenantId: string,
  bucket: string,
): Promise<{ turn: number; holder?: StepRef }> {
  const { rows } = await db.pool.query<StepRef & { turn: number; holds: boolean }>(LAST_TURN, [
    tenantId,
    bucket,
  ]);
  const [last] = rows;
  return {
    turn: (last?.turn ?? 0) + 1,
    holder: last?.holds ? { run_id: last.run_id, step_id: last.step_id } : undefined,
  };
}
