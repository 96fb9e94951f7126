import { Layouts } from '@/lib/domain/parts/layouts';
import { runStream } from '@/lib/domain/run/state';
import { readLayouts } from '@/lib/log/layouts';
import type { RunRef } from '@/lib/log/read';
import { damaged } from '@/lib/log/seals/read-seals';
import type { Gate } from '@/lib/runtime/gate';

export type RunParts = Awaited<ReturnType<typeof readParts>>;

/** Which of a run's blobs hold which parts. A part stays for just as long as a blob that holds it does. */
export async function readParts({ db }: Gate, ref: RunRef) {
  const stream = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  // Counted first: whatever is added later makes the erasure start again.
  const count = await db.prisma.layout.count({ where: stream });
  const joined = await db.prisma.blob.findMany({
    where: { ...stream, layout: { not: null } },
    select: { digest: true, layout: true },
    orderBy: { layout: 'asc' },
  });
  const stored = await readLayouts(db, stream);
  const layouts = new Layouts(stored);
  const all = new Set([...stored.values()].flat().filter((entry) => typeof entry === 'string'));
  function partsOf({ digest, layout }: (typeof joined)[number]): string[] {
    const parts = layouts.partsOf(layout as number);
    if (!parts) throw damaged(`the parts of blob ${digest} are not known`);
    return parts;
  }
  return {
    count,
    /** To name a part is to name every blob that holds it. */
    holdersOf(named: string[]): string[] {
      const parts = new Set(named.filter((digest) => all.has(digest)));
      const holders =
        parts.size > 0 ? joined.filter((blob) => partsOf(blob).some((one) => parts.has(one))) : [];
      return [...named.filter((digest) => !parts.has(digest)), ...holders.map(({ digest }) => digest)];
    },
    unheldWithout(going: Set<string>): string[] {
      if (!joined.some(({ digest }) => going.has(digest))) return [];
      const unheld = new Set(all);
      for (const blob of joined)
        if (!going.has(blob.digest)) for (const part of partsOf(blob)) unheld.delete(part);
      return [...unheld];
    },
  };
}
