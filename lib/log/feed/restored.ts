import type { Database } from '@/lib/db/database';
import { readSeal } from '@/lib/log/seals/read-seals';
import type { Seal } from '@/lib/proof/seal';

export type SealSeen = Pick<Seal, 'number' | 'sealed_at'>;

/**
 * A store that was restored from a backup older than `seen` has grown another tree since. This gives the number of
 * leaves that the two share, or nothing if `seen` is part of this store's own history.
 */
export async function sharedAfterRestore(
  db: Database,
  latest: Seal,
  seen: SealSeen,
): Promise<number | undefined> {
  const { tenant_id } = latest;
  const own = seen.number < latest.number ? await readSeal(db, tenant_id, seen.number) : latest;
  if (!own || (seen.number <= latest.number && own.sealed_at === seen.sealed_at)) return undefined;
  // Every seal of the backup was made before `seen`, and every seal of the restored store after it.
  const { rows } = await db.pool.query<{ size: number }>(
    `SELECT size::float8 FROM seals WHERE tenant_id = $1 AND number < $2 AND body::json ->> 'sealed_at' <= $3 COLLATE "C"
     ORDER BY number DESC LIMIT 1`,
    [tenant_id, seen.number, seen.sealed_at],
  );
  return rows[0]?.size ?? 0;
}
