import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { isGateError } from '@/lib/core/errors';
import { isSound } from '@/lib/domain/run/blobs';
import { bucketOf } from '@/lib/log/bucket';
import { BlobReader, latestFirst } from '@/lib/log/read-blobs';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import { findMissingBlobs, type HashedBlob, type NamedBlob } from '@/lib/queries/audit/blobs';
import { findEvents } from '@/lib/queries/audit/events';
import { PAGE, type Place } from '@/lib/queries/audit/walks';
import type { Follower } from './check-chains';
import type { Verification } from './verification';

const isAfter = (one: Place, other: Place) =>
  one.tenant_id === other.tenant_id ? one.stream_id > other.stream_id : one.tenant_id > other.tenant_id;

/** Reads the blobs in step with the events, which are in the same order. Each is sound, and each that an event names exists. */
export class BlobCheck implements Follower {
  private named: NamedBlob[] = [];
  /** Of the streams that have not ended. */
  private streams: (Place & { digests: Set<string> })[] = [];

  constructor(
    private readonly check: Verification,
    private readonly pages: AsyncGenerator<HashedBlob[]>,
  ) {}

  take({ tenant_id, stream_id, seq }: Place & { seq: number }, event: unknown): void {
    for (const digest of blobsNamedIn((event as { payload?: unknown }).payload))
      this.named.push({ tenant_id, stream_id, seq, digest });
  }

  async settle(last?: Place): Promise<void> {
    await this.readPast(last);
    // One that was written after its page was read is found by its key.
    for (const page of chunk(this.unseen(), PAGE)) {
      for (const row of await findMissingBlobs(this.check.db, page))
        this.check.fault(row, `blob ${row.digest} is missing`, row.seq);
    }
    this.named = [];
    this.streams = this.streams.filter((stream) => last && !isAfter(last, stream));
  }

  private async readPast(last: Place | undefined): Promise<void> {
    for (let stream = this.streams.at(-1); !last || !stream || !isAfter(stream, last);) {
      const { done, value: rows } = await this.pages.next();
      if (done) return;
      for (const { tenant_id, stream_id, digest } of rows) {
        if (stream?.stream_id !== stream_id || stream.tenant_id !== tenant_id)
          this.streams.push((stream = { tenant_id, stream_id, digests: new Set() }));
        stream.digests.add(digest);
      }
      this.check.checked.blobs += rows.length;
      await checkRows(this.check, rows);
    }
  }

  private unseen(): NamedBlob[] {
    let at = 0;
    return this.named.filter((blob) => {
      let stream = this.streams[at];
      while (stream && isAfter(blob, stream)) stream = this.streams[++at];
      return !stream || isAfter(stream, blob) || !stream.digests.has(blob.digest);
    });
  }
}

async function checkRows(check: Verification, rows: HashedBlob[]): Promise<void> {
  const readers = new Map<string, BlobReader>();
  // Readers go by the layout, so a row that has one is joined even if it has content too.
  const doubtful = rows.filter((row) => !row.sound || row.layout !== null);
  for (const blob of latestFirst(doubtful)) {
    const reader = readers.get(blob.tenant_id) ?? new BlobReader(check.db, blob.tenant_id);
    readers.set(blob.tenant_id, reader);
    const problem = await problemOf(check, reader, blob);
    if (!problem) continue;
    const { tenant_id, stream_id, digest } = blob;
    const [first] = await findEvents(check.db, tenant_id, { stream_id, holding: [digest], limit: 1 });
    check.fault(blob, `blob ${digest} ${problem}`, first?.seq);
  }
}

async function problemOf(
  check: Verification,
  reader: BlobReader,
  blob: HashedBlob,
): Promise<string | undefined> {
  if (blob.sound === false) return 'does not match its digest';
  if (blob.erased_seq !== null || (blob.bucket_bytes ?? blob.layout) === null) {
    return (await check.erasures.of(blob)) ? undefined : 'is gone, and no erasure accounts for it';
  }
  if (blob.layout !== null) {
    await nextTurn();
    // A part that the bucket lacks, or has changed, is reported as a blob of its own.
    const text = await reader.join(blob, blob.layout).catch((error: unknown) => {
      if (!isGateError(error) || error.details.digest === undefined) throw error;
    });
    if (typeof text === 'string' && Buffer.byteLength(text) === blob.joined_bytes) return undefined;
    return unlessErasedSince(check, blob, 'is not what its parts give');
  }
  const content = await bucketOf(check.db).get(blob);
  if (content === undefined) return unlessErasedSince(check, blob, 'is missing from the bucket');
  return isSound({ ...blob, content }) ? undefined : 'has been changed in the bucket';
}

async function unlessErasedSince({ db }: Verification, blob: HashedBlob, problem: string) {
  const { tenant_id, stream_id, digest } = blob;
  const where = { tenant_id, stream_id, digest, erased_seq: { not: null } };
  return (await db.prisma.blob.count({ where })) > 0 ? undefined : problem;
}
