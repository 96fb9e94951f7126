import { configVersionsOf, type Recording } from '@/lib/replay/recording';
import { runStream } from '@/lib/domain/run/state';
import { readEvents, readRunBlobs, type RunRef, type StoredEvent } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';

const EVENTS_A_PAGE = 2_000;
const BLOBS_A_PAGE = 200;

/** A run's whole record, up to event `toSeq` if one is given. It is read in pages, so the store stays free for others. */
export async function readRecording(gate: Gate, ref: RunRef, toSeq?: number): Promise<Recording> {
  const { db } = gate;
  const events: StoredEvent[] = [];
  for (;;) {
    const page = await readEvents(db, ref, { afterSeq: events.at(-1)?.seq, toSeq, limit: EVENTS_A_PAGE });
    events.push(...page);
    if (page.length < EVENTS_A_PAGE) break;
  }

  const where = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  const digests = (await db.prisma.blob.findMany({ where, select: { digest: true } })).map(
    ({ digest }) => digest,
  );
  const blobs = new Map<string, string>();
  for (let from = 0; from < digests.length; from += BLOBS_A_PAGE) {
    const wanted = digests.slice(from, from + BLOBS_A_PAGE);
    const page = await readRunBlobs(db, ref, wanted);
    for (const digest of wanted) {
      const text = page.text(digest);
      if (text !== undefined) blobs.set(digest, text);
    }
  }

  const rows = await db.prisma.configVersion.findMany({
    where: { tenant_id: ref.tenantId, version: { in: configVersionsOf(events) } },
  });
  const configs = new Map(rows.map(({ version, config, definitions }) => [version, { config, definitions }]));
  return { tenant_id: ref.tenantId, run_id: ref.runId, events, blobs, configs };
}
