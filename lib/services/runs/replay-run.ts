import { RunTexts } from '@/lib/domain/parts/join';
import { Layouts } from '@/lib/domain/parts/layouts';
import { readEvents, type RunRef, type StoredEvent } from '@/lib/log/read';
import { damaged } from '@/lib/log/seals/read-seals';
import { readStoredBlobs } from '@/lib/log/stored-blobs';
import { configVersionsOf, type Recording } from '@/lib/replay/recording';
import { type ReplayReport, replaySteps } from '@/lib/replay/replay-run';
import type { Gate } from '@/lib/runtime/gate';
import { checkOneRun, faultInWords } from '@/lib/services/audit/verify/check-one-run';
import { service } from '@/lib/services/service';
import { authoriseRun } from './access';
import { inTurns } from '@/lib/threads/in-turns';

const EVENTS_A_PAGE = 2_000;

/** A run's whole record, up to event `toSeq` if one is given. It is read in pages, so the store stays free for others. */
export async function readRecording(gate: Gate, ref: RunRef, toSeq?: number): Promise<Recording> {
  const { db } = gate;
  const events: StoredEvent[] = [];
  for (;;) {
    const page = await readEvents(db, ref, { afterSeq: events.at(-1)?.seq, toSeq, limit: EVENTS_A_PAGE });
    events.push(...page);
    if (page.length < EVENTS_A_PAGE) break;
  }

  const stored = await readStoredBlobs(db, ref);
  const blobs = new RunTexts(stored.blobs, new Layouts(stored.layouts), (digest) =>
    damaged(`blob ${digest} does not match its digest`),
  );

  const rows = await db.prisma.configVersion.findMany({
    where: { tenant_id: ref.tenantId, version: { in: configVersionsOf(events) } },
  });
  const configs = new Map(rows.map(({ version, config, definitions }) => [version, { config, definitions }]));
  return { tenant_id: ref.tenantId, run_id: ref.runId, events, blobs, configs };
}

/** The same, refused if it does not verify. */
export async function readSoundRecording(gate: Gate, ref: RunRef, toSeq: number): Promise<Recording> {
  const { fault } = await checkOneRun(gate, ref);
  if (fault) throw damaged(faultInWords(fault));
  return readRecording(gate, ref, toSeq);
}

/** Checks a run's record, and decides every call of it again. It changes nothing, and reaches no target. */
export const replayStoredRun = service(
  'read_runs',
  async (gate, who, runId: string): Promise<ReplayReport> => {
    const { ref, run } = await authoriseRun(gate, who, runId);
    return gate.share.heavy(ref.tenantId, async () =>
      inTurns(replaySteps(await readSoundRecording(gate, ref, run.seq))),
    );
  },
);
