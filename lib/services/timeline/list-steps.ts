import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import { rowDigests, rowOf } from '@/lib/domain/timeline/rows';
import type { StepRow } from '@/lib/domain/timeline/types';
import { parseStep } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { veilFor } from '@/lib/services/masking/veil';
import { authoriseRun } from '@/lib/services/runs/access';
import { readOriginals } from './originals';
import { eventNumber, WINDOW_ITEMS } from './window';

const SUMMARISED_BYTES = 64 * 1024;

const Wanted = z.object({
  seqs: z
    .string()
    .transform((list): unknown[] => list.split(','))
    .pipe(z.array(eventNumber).max(WINDOW_ITEMS)),
});

/** The rows of the steps that began at these events. */
export async function listTimelineSteps(
  gate: Gate,
  who: Staff,
  runId: unknown,
  input: unknown,
): Promise<StepRow[]> {
  const { ref } = await authoriseRun(gate, who, runId);
  const { rows } = await gate.db.pool.query<{ state: string }>(
    `SELECT s.state FROM unnest($3::int[]) AS wanted, LATERAL (
       SELECT state FROM steps WHERE tenant_id = $1 AND run_id = $2 AND seq = wanted LIMIT 1) s`,
    [ref.tenantId, ref.runId, parseInput(Wanted, input).seqs],
  );
  const steps = rows.map(({ state }) => parseStep(state));
  const veil = await veilFor(
    gate,
    who,
    steps.map((step) => ({ run_id: ref.runId, step })),
  );
  const originals = await readOriginals(gate, veil, ref, steps.flatMap(rowDigests), SUMMARISED_BYTES);
  const read = (digest = '') => {
    const text = originals[digest]?.text;
    return text && JSON.parse(text);
  };
  return steps.map((step) => rowOf(step, read));
}
