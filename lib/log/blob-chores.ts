import { sha256 } from '@/lib/core/hash';
import type { BlobKey, Bucket, LogDatabase } from './bucket';

const ROW = 'tenant_id = $1 AND stream_id = $2 AND digest = $3';

/** A claim only puts the due time off, for longer than the bucket may take: if this node dies, it comes due again. */
const CLAIM = `
  UPDATE blob_chores SET due_at = $1::timestamptz + interval '2 minutes'
  WHERE (tenant_id, stream_id, digest) = (
    SELECT tenant_id, stream_id, digest FROM blob_chores WHERE due_at <= $1 ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING tenant_id, stream_id, digest`;

const MOVED = `
  WITH moved AS (
    UPDATE blobs SET bucket_bytes = octet_length(content), content = NULL WHERE ${ROW} AND content IS NOT NULL RETURNING 1)
  DELETE FROM blob_chores WHERE ${ROW} AND EXISTS (SELECT 1 FROM moved)`;

// Unless the blob was erased since it was read, which makes this the chore of deleting it.
const DONE = `DELETE FROM blob_chores WHERE ${ROW}
  AND $4 <> EXISTS (SELECT 1 FROM blobs WHERE ${ROW} AND erased_seq IS NULL)`;

/**
 * Moves one large blob to the bucket, or deletes an erased one from it. True if there was one. Every blob commits
 * with its event first, so a bucket that is down refuses no result and delays no call.
 */
export async function doBlobChore(db: LogDatabase, now: number): Promise<boolean> {
  if (!db.bucket) return false;
  const [blob] = (await db.pool.query<BlobKey>(CLAIM, [new Date(now)])).rows;
  if (blob) await settle(db, db.bucket, blob);
  return blob !== undefined;
}

async function settle(db: LogDatabase, bucket: Bucket, blob: BlobKey): Promise<void> {
  const key = [blob.tenant_id, blob.stream_id, blob.digest];
  const row = await db.prisma.blob.findUnique({ where: { tenant_id_stream_id_digest: blob } });
  if (row?.content) {
    await bucket.put(blob, row.content);
    // The row's copy is the only other one, so the bucket must show that it has this one.
    if (sha256(row.salt + (await bucket.get(blob))) !== blob.digest) {
      throw new Error(`blob ${blob.digest} did not come back from the bucket as its digest says`);
    }
    const { rowCount } = await db.pool.query(MOVED, key);
    return rowCount ? undefined : settle(db, bucket, blob);
  }
  // Retention takes the row too.
  const erased = row?.erased_seq !== null;
  if (erased) await bucket.delete(blob);
  await db.pool.query(DONE, [...key, erased]);
}
