import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import { runStream } from '@/lib/domain/run/state';
import { markOf } from '@/lib/domain/timeline/marks';
import type { Outline } from '@/lib/domain/timeline/types';
import { parseStep } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';

const EVENTS_AT_A_TIME = 5_000;

const After = z.object({ after: z.coerce.number().pipe(z.int32().min(0)).default(0) });

// New steps are read as a range. On a table with no statistics yet, each lookup by id may scan the whole run.
const TOUCHED_STEPS = `
  WITH begun AS (SELECT step_id, state FROM steps WHERE tenant_id = $1 AND run_id = $2 AND seq > $4 AND seq <= $5)
  SELECT state FROM begun
  UNION ALL
  SELECT (SELECT state FROM steps s WHERE s.tenant_id = $1 AND s.run_id = $2 AND s.step_id = earlier.step_id)
  FROM (SELECT step_id FROM events WHERE tenant_id = $1 AND stream_id = $3 AND seq > $4 AND seq <= $5 AND step_id IS NOT NULL
        EXCEPT SELECT step_id FROM begun) earlier`;

/** The steps that the next events after `after` touch. A page that follows a run reads only what is new. */
export async function getOutline(gate: Gate, who: Staff, runId: unknown, input: unknown): Promise<Outline> {
  const { ref, run } = await authoriseRun(gate, who, runId);
  const { after } = parseInput(After, input);
  const seq = Math.min(run.seq, after + EVENTS_AT_A_TIME);
  const values = [ref.tenantId, ref.runId, runStream(ref.runId), after, seq];
  const { rows } = await gate.db.pool.query<{ state: string }>(TOUCHED_STEPS, values);
  return { seq, marks: rows.map(({ state }) => markOf(parseStep(state))) };
}
