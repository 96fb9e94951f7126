import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS } from '@/lib/core/limits';
import type { Database } from '@/lib/db/database';
import { Layouts } from '@/lib/domain/parts/layouts';
import { repeatingBlobOf } from '@/lib/domain/parts/repeating';
import { splitJson } from '@/lib/domain/parts/split';
import { type Blob, makeBlob } from '@/lib/domain/run/blobs';
import type { Draft } from '@/lib/domain/run/draft';
import { readLatestLayouts } from './layouts';

/** A shorter text takes less room whole. */
const LEAST_CHARS = 1_024;

export interface BlobRows {
  blobs: (Omit<Blob, 'content'> & { content?: string; layout?: number; joined_bytes?: number })[];
  layouts: { number: number; entries: string }[];
}

/** No JSON text starts like this, so a part never has the digest of a blob that an event names, and each is erased by itself. */
const makePart = (streamSalt: string, content: string) => makeBlob(`${streamSalt}part:`, content);

const isWorthSplitting = ({ content }: Blob) =>
  content.length >= LEAST_CHARS && Buffer.byteLength(content) <= LIMITS.modelRequestBytes;

/**
 * A decision's blobs as they are stored, with each message of a conversation once. What is read here still holds at
 * the append, which needs the stream's head and salt to be the ones that were decided on.
 */
export async function blobRowsOf(
  db: Database,
  { tenant_id, stream_id }: { tenant_id: string; stream_id: string },
  salt: string,
  draft: Draft,
): Promise<BlobRows> {
  const repeating = new Set(draft.events.map(repeatingBlobOf));
  const all = [...draft.blobs.values()];
  const long = new Set(all.filter((blob) => repeating.has(blob.digest) && isWorthSplitting(blob)));
  const rows: BlobRows = { blobs: all.filter((blob) => !long.has(blob)), layouts: [] };
  if (long.size === 0) return rows;

  const [latest, stored] = await Promise.all([
    readLatestLayouts(db, { tenant_id, stream_id }),
    db.prisma.blob.findMany({
      where: { tenant_id, stream_id, digest: { in: [...long].map(({ digest }) => digest) } },
      select: { digest: true },
    }),
  ]);
  const known = new Set<unknown>([
    ...stored.map(({ digest }) => digest),
    ...[...latest.layouts.values()].flat(),
  ]);
  const layouts = new Layouts(latest.layouts);
  for (const { content, ...blob } of long) {
    if (known.has(blob.digest)) continue;
    // A fork brings many at once.
    if (rows.layouts.length > 0) await nextTurn();
    const parts = splitJson(content).map((text) => makePart(salt, text));
    for (const part of parts) {
      if (!known.has(part.digest)) rows.blobs.push(part);
      known.add(part.digest);
    }
    const number = latest.next + rows.layouts.length;
    const layout = layouts.add(
      number,
      parts.map(({ digest }) => digest),
    );
    rows.layouts.push({ number, entries: JSON.stringify(layout) });
    rows.blobs.push({ ...blob, layout: number, joined_bytes: Buffer.byteLength(content) });
  }
  return rows;
}
