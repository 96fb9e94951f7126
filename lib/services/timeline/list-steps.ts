import type { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import { rowDigests, rowsOf } from '@/lib/domain/timeline/rows';
import type { StepRow, Stretch } from '@/lib/domain/timeline/types';
import { readStep, readStepPage, type RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { readOriginals } from './originals';
import { Place, STRETCH_ITEMS } from './place';

const SUMMARISED_BYTES = 64 * 1024;
const STEPS_ABOVE_LINKED = 10;

/** The position just before the last `count` steps that began before `seq`. */
async function rewind(gate: Gate, ref: RunRef, seq: number, count: number): Promise<number> {
  const { rows } = await gate.db.pool.query<{ seq: number }>(
    'SELECT seq FROM steps WHERE tenant_id = $1 AND run_id = $2 AND seq < $3 ORDER BY seq DESC OFFSET $4 LIMIT 1',
    [ref.tenantId, ref.runId, seq, count],
  );
  return rows[0]?.seq ?? 0;
}

async function startOf(
  gate: Gate,
  ref: RunRef,
  place: z.output<typeof Place>,
  lastSeq: number,
): Promise<number> {
  if (place.follow) return rewind(gate, ref, lastSeq + 1, STRETCH_ITEMS);
  if (place.from) return place.from - 1;
  if (place.before) return rewind(gate, ref, place.before, STRETCH_ITEMS);
  const linked = place.step && (await readStep(gate.db, ref, place.step));
  if (!linked || (await rewind(gate, ref, linked.seq + 1, STRETCH_ITEMS)) === 0) return 0;
  return rewind(gate, ref, linked.seq, STEPS_ABOVE_LINKED);
}

export async function listTimelineSteps(
  gate: Gate,
  who: Staff,
  runId: unknown,
  input: unknown,
): Promise<Stretch<StepRow>> {
  const { ref, run } = await authoriseRun(gate, who, runId);
  const afterSeq = await startOf(gate, ref, parseInput(Place, input), run.seq);
  const [steps, skipped] = await Promise.all([
    readStepPage(gate.db, ref, afterSeq, STRETCH_ITEMS),
    gate.db.prisma.step.count({
      where: { tenant_id: ref.tenantId, run_id: ref.runId, seq: { lte: afterSeq } },
    }),
  ]);
  const originals = await readOriginals(gate, ref, steps.flatMap(rowDigests), SUMMARISED_BYTES);
  const items = rowsOf(steps, (digest = '') => {
    const text = originals[digest]?.text;
    return text && JSON.parse(text);
  });
  return { items, skipped, total: Math.max(run.steps, skipped + items.length) };
}
