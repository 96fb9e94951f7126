import type { JoinedBlob } from '@/lib/domain/parts/join';
import type { Blob } from '@/lib/domain/run/blobs';
import { runStream } from '@/lib/domain/run/state';
import type { LogDatabase } from './bucket';
import { readLayouts } from './layouts';
import type { RunRef } from './read';
import { readRunBlobs } from './read-blobs';

const BLOBS_A_PAGE = 200;

/** All of a run's content as it is stored, with nothing joined. It is read in pages, so the store stays free for others. */
export async function readStoredBlobs(db: LogDatabase, ref: RunRef) {
  const stream = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  const blobs: (Blob | JoinedBlob)[] = [];
  for (let after: string | undefined = ''; after !== undefined;) {
    const wanted: { digest: string; salt: string; layout: number | null }[] = await db.prisma.blob.findMany({
      where: { ...stream, digest: { gt: after }, erased_seq: null },
      select: { digest: true, salt: true, layout: true },
      orderBy: { digest: 'asc' },
      take: BLOBS_A_PAGE,
    });
    after = wanted[BLOBS_A_PAGE - 1]?.digest;
    const whole = wanted.flatMap(({ digest, layout }) => (layout === null ? digest : []));
    const page = await readRunBlobs(db, ref, whole);
    for (const { digest, salt, layout } of wanted) {
      const content = page.text(digest);
      if (layout !== null) blobs.push({ digest, salt, layout });
      else if (content !== undefined) blobs.push({ digest, salt, content });
    }
  }
  return { blobs, layouts: await readLayouts(db, stream) };
}
