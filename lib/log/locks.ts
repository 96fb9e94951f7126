import type { Database } from '@/lib/db/database';
import type { StepRef } from '@/lib/domain/run/events';
import type { RunRef } from './read';

/** A lock is held by the step that took its bucket's last turn, for as long as that is executing or unknown. */
const lastTurn = (bucket: string) => `
  SELECT c.turn, c.run_id, c.step_id, (
    SELECT status IN ('executing', 'unknown') FROM steps s
    WHERE s.tenant_id = $1 AND s.run_id = c.run_id AND s.step_id = c.step_id) AS holds
  FROM limit_charges c WHERE c.tenant_id = $1 AND c.bucket = ${bucket} ORDER BY c.turn DESC LIMIT 1`;

/** A call that a stop holds back, or whose agent has gone quiet, keeps nobody waiting. */
const firstInLine = (bucket: string) => `
  SELECT run_id, step_id, lock_place, place_until FROM steps
  WHERE tenant_id = $1 AND awaited_lock = ${bucket} AND (place_until IS NULL OR place_until > $2)
    AND state::json ->> 'code' = 'resource_locked'
  ORDER BY lock_place LIMIT 1`;

const READ_LOCK = `
  SELECT (SELECT to_json(l) FROM (${lastTurn('$3')}) l) AS last, (
    SELECT to_json(f) FROM (${firstInLine('$3')}) f WHERE lock_place < coalesce((
      SELECT lock_place FROM steps WHERE tenant_id = $1 AND run_id = $4 AND step_id = $5), $6)) AS ahead`;

export interface Lock {
  lastTurn: number;
  /** The call that holds it, or else the one that has waited for it the longest. */
  holder?: StepRef;
}

/** The lock as a call sees it that came at `place`, unless it has a place in line already. */
export async function readLock(
  db: Database,
  { tenantId, runId }: RunRef,
  bucket: string,
  { stepId, place, now }: { stepId?: string; place: number; now: number },
): Promise<Lock> {
  type Row = { last: (StepRef & { turn: number; holds: boolean }) | null; ahead: StepRef | null };
  const { rows } = await db.pool.query<Row>({
    name: 'read_lock',
    text: READ_LOCK,
    values: [tenantId, new Date(now), bucket, runId, stepId, place],
  });
  const { last, ahead } = rows[0] as Row;
  const holder = last?.holds ? last : ahead;
  return {
    lastTurn: last?.turn ?? 0,
    holder: holder ? { run_id: holder.run_id, step_id: holder.step_id } : undefined,
  };
}

const KEEP_PLACE = `
  UPDATE steps SET awaited_lock = $4, lock_place = coalesce(lock_place, $5), place_until = $6, due_at = coalesce($7, due_at)
  WHERE tenant_id = $1 AND run_id = $2 AND step_id = $3 AND status = 'approved'`;

export interface Place {
  step_id: string;
  bucket: string;
  place: number;
  /** For a call that its agent has to claim. */
  until?: Date;
  /** For a call that the gate sends: when to look again, should nobody wake it. */
  lookAt?: Date;
}

/** The line orders calls, and guards nothing. The append that ends a call's wait takes it out. */
export async function keepPlace(db: Database, { tenantId, runId }: RunRef, at: Place): Promise<void> {
  const values = [tenantId, runId, at.step_id, at.bucket, at.place, at.until, at.lookAt];
  await db.pool.query({ name: 'keep_place', text: KEEP_PLACE, values });
}

// With `min`, statistics from a time when nobody waited would have the planner read the whole table.
const lineAfter = (bucket: string) =>
  `(SELECT awaited_lock FROM steps WHERE tenant_id = $1 AND awaited_lock > ${bucket} ORDER BY awaited_lock LIMIT 1)`;

// It steps from line to line, so its time does not grow with their lengths.
const NEXT_IN_LINE = `
  WITH RECURSIVE lines (bucket) AS (
    SELECT ${lineAfter("''")} UNION ALL SELECT ${lineAfter('bucket')} FROM lines WHERE bucket IS NOT NULL)
  SELECT f.run_id, f.step_id, f.place_until IS NOT NULL AS claims FROM lines, LATERAL (${firstInLine('lines.bucket')}) f
  WHERE (SELECT holds FROM (${lastTurn('lines.bucket')}) l) IS NOT TRUE`;

/** The first in each line whose lock is free. */
export async function readNextInLine(db: Database, tenantId: string, now: number) {
  const values = [tenantId, new Date(now)];
  const { rows } = await db.pool.query<StepRef & { claims: boolean }>({
    name: 'next_in_line',
    text: NEXT_IN_LINE,
    values,
  });
  return rows;
}
