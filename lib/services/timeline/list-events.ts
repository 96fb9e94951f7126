import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import type { LoggedEvent, Stretch } from '@/lib/domain/timeline/types';
import { readEvents } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { Place, STRETCH_ITEMS } from './place';

export async function listTimelineEvents(
  gate: Gate,
  who: Staff,
  runId: unknown,
  input: unknown,
): Promise<Stretch<LoggedEvent>> {
  const { ref, run } = await authoriseRun(gate, who, runId);
  const { follow, from, before = 1 } = parseInput(Place, input);
  const first = follow ? run.seq + 1 - STRETCH_ITEMS : (from ?? before - STRETCH_ITEMS);
  const skipped = Math.min(Math.max(0, first - 1), run.seq);
  const items = await readEvents(gate.db, ref, { afterSeq: skipped, toSeq: run.seq, limit: STRETCH_ITEMS });
  return { items, skipped, total: run.seq };
}
