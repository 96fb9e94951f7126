import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { id, type List, Page } from '@/lib/core/wire';
import type { Staff } from '@/lib/domain/permissions';
import { readEvents, type StoredEvent } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from './access';

export const ListEvents = Page.extend({ step_id: id.optional() });

export async function listEvents(
  gate: Gate,
  who: Staff,
  runId: string,
  input: unknown,
): Promise<List<StoredEvent>> {
  const { ref } = await authoriseRun(gate, who, runId);
  const { cursor, limit, step_id } = parseInput(ListEvents, input);
  const afterSeq = readCursor(z.int32(), cursor);
  const events = await readEvents(gate.db, ref, { afterSeq, stepId: step_id, limit: limit + 1 });
  return pageOf(events, limit, (event) => event.seq);
}
