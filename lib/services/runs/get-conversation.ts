import { parseInput } from '@/lib/core/parse-input';
import type { StepState } from '@/lib/domain/run/state';
import { readStepPage } from '@/lib/log/read';
import { BlobReader } from '@/lib/log/read-blobs';
import { readTurnsBefore } from '@/lib/queries/runs/timeline';
import { service } from '@/lib/services/service';
import { entryDigests, entryOf } from '@/lib/views/runs/conversation/entries';
import { CONVERSATION_PAGE, type ShownEntry, shownOf } from '@/lib/views/runs/conversation/shown';
import { Threads, TURNS_REMEMBERED } from '@/lib/views/runs/conversation/threads';
import { authoriseRun } from './access';
import { After } from './list-timeline';
import { masksFor } from './masks';

const READ_BYTES = 16 * 1024 * 1024;
/** Blobs up to this size are read for the whole page at once, and larger ones a step at a time. */
const SMALL_BYTES = 128 * 1024;

/** A page of a run's conversation: the steps that began after event `after`. */
export const getConversation = service(
  'read_runs',
  async (gate, who, runId: unknown, input: unknown): Promise<ShownEntry[]> => {
    const { ref } = await authoriseRun(gate, who, runId);
    const { after } = parseInput(After, input);
    const before = await readTurnsBefore(gate.db, ref, after, TURNS_REMEMBERED);
    const steps = await readStepPage(gate.db, ref, after, CONVERSATION_PAGE);
    const masks = await masksFor(
      gate,
      who,
      [...before, ...steps].map((step) => ({ run_id: ref.runId, step })),
    );
    const threads = new Threads();
    const reader = new BlobReader(gate.db, ref.tenantId);
    const refsOf = (step: StepState) => entryDigests(step).map((digest) => ({ run_id: ref.runId, digest }));
    const small = await reader.read([...before, ...steps].flatMap(refsOf), SMALL_BYTES);
    async function read(step: StepState) {
      const isSmall = entryDigests(step).every((digest) => (small.bytes(digest) ?? 0) <= SMALL_BYTES);
      const blobs = isSmall ? small : await reader.read(refsOf(step), READ_BYTES);
      return entryOf(step, masks.over(blobs.withoutAltered()), threads);
    }
    for (const step of before) await read(step);
    const shown: ShownEntry[] = [];
    for (const step of steps) {
      const entry = await read(step);
      if (entry) shown.push(shownOf(entry, step));
    }
    return shown;
  },
);
