import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import type { LoggedEvent } from '@/lib/domain/timeline/types';
import { readEvents } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { eventNumber, WINDOW_ITEMS } from './window';

const Between = z.object({ from: eventNumber, to: eventNumber });

export async function listTimelineEvents(
  gate: Gate,
  who: Staff,
  runId: unknown,
  input: unknown,
): Promise<LoggedEvent[]> {
  const { ref } = await authoriseRun(gate, who, runId);
  const { from, to } = parseInput(Between, input);
  return readEvents(gate.db, ref, { afterSeq: from - 1, toSeq: to, limit: WINDOW_ITEMS });
}
