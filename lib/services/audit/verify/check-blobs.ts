import { setImmediate as nextTurn } from 'node:timers/promises';
import { isGateError } from '@/lib/core/errors';
import { isSound } from '@/lib/domain/run/blobs';
import { bucketOf } from '@/lib/log/bucket';
import { erasureOf } from '@/lib/log/erasures';
import { BlobReader, latestFirst } from '@/lib/log/read-blobs';
import {
  BLOBS,
  findDoubtfulBlobs,
  findMissingBlobs,
  type HashedBlob,
  type NamedBlob,
} from '@/lib/queries/audit/blobs';
import { findEvents } from '@/lib/queries/audit/events';
import type { Place } from '@/lib/queries/audit/walks';
import type { Verification } from './verification';

export async function checkBlobContents(check: Verification): Promise<void> {
  for await (const rows of check.pages(BLOBS)) {
    check.checked.blobs += rows.length;
    await checkRows(check, rows);
  }
}

export async function checkBlobsOfStream(check: Verification, stream: Place): Promise<void> {
  await checkRows(check, await findDoubtfulBlobs(check.db, stream));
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
    return erasureOf(blob, blob.erasure) ? undefined : 'is gone, and no erasure accounts for it';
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

export async function checkBlobsExist(check: Verification, named: NamedBlob[]): Promise<void> {
  for (const row of await findMissingBlobs(check.db, named))
    check.fault(row, `blob ${row.digest} is missing`, row.seq);
}
