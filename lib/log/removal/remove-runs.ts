import type { Transaction } from '@/lib/db/database';
import { runStream } from '@/lib/domain/run/state';
import { removeLeaves } from './leaves';
import { keepTotals } from './totals';

/** Of one table, in one step. */
export const ROWS_A_STEP = 2_000;

const OF_RUNS = 'tenant_id = $1 AND run_id = ANY($2)';
const OF_STREAMS = `tenant_id = $1 AND stream_id = ANY(ARRAY(SELECT 'run:' || unnest($2::text[])))`;

/** What a page or a verdict could come upon. It goes in the commit that logs the removal. */
const AT_ONCE = {
  decisions: `tenant_id = $1 AND approval_id = ANY(ARRAY(SELECT approval_id FROM approvals WHERE ${OF_RUNS}))`,
  approvals: OF_RUNS,
  limit_charges: OF_RUNS,
  search_entries: OF_RUNS,
  test_attempts: 'tenant_id = $1 AND run_ids && $2::text[]',
  checks: `tenant_id = $1 AND kind IN ('replay', 'verify') AND subject = ANY(ARRAY(SELECT unnest(ARRAY['', 'run:']) || id FROM unnest($2::text[]) id))`,
  steps: OF_RUNS,
  runs: OF_RUNS,
  streams: OF_STREAMS,
};

/** What is reached only through those, and so can go a page at a time. */
const BY_PAGES = { events: OF_STREAMS, blobs: OF_STREAMS, layouts: OF_STREAMS, snapshots: OF_RUNS };

/** The triggers let deletions through until the transaction ends. */
const ALLOW = `SELECT set_config('trisluice.removing', 'on', true)`;

const REMEMBER = `INSERT INTO removed_runs SELECT removal_key($1, 'run:' || id), $3::int FROM unnest($2::text[]) id`;

/** It follows `gone`, the blobs that a statement has taken. One with a chore already may be on its way to the bucket. */
export const LEAVE_BUCKET = `
  queued AS (
    INSERT INTO blob_chores SELECT tenant_id, stream_id, digest, now() FROM gone WHERE bucket_bytes IS NOT NULL
    ON CONFLICT DO NOTHING)`;

/** With no bucket, nothing else would ever take the chores of large blobs. */
export async function dropChores(tx: Transaction, tenantId: string, runIds: string[]): Promise<void> {
  await tx.$executeRawUnsafe(
    `DELETE FROM blob_chores c WHERE ${OF_STREAMS} AND EXISTS (
       SELECT 1 FROM blobs b WHERE (b.tenant_id, b.stream_id, b.digest) = (c.tenant_id, c.stream_id, c.digest)
         AND bucket_bytes IS NULL OFFSET 0)`,
    tenantId,
    runIds,
  );
}

/** Takes runs out of the store, under event `seq` of the tenant's stream. Returns the places that their leaves had. */
export async function removeRuns(tx: Transaction, tenantId: string, runIds: string[], seq: number) {
  await tx.$queryRawUnsafe(ALLOW);
  await keepTotals(tx, tenantId, runIds);
  await tx.$executeRawUnsafe(REMEMBER, tenantId, runIds, seq);
  for (const [table, rows] of Object.entries(AT_ONCE))
    await tx.$executeRawUnsafe(`DELETE FROM ${table} WHERE ${rows}`, tenantId, runIds);
  if (await deletePage(tx, tenantId, runIds))
    await tx.removalChore.createMany({ data: runIds.map((run_id) => ({ tenant_id: tenantId, run_id })) });
  return removeLeaves(tx, tenantId, runIds.map(runStream));
}

/** True if there may be more. */
async function deletePage(tx: Transaction, tenantId: string, runIds: string[]): Promise<boolean> {
  let more = false;
  for (const [table, rows] of Object.entries(BY_PAGES)) {
    const [returned, then] =
      table === 'blobs' ? ['tenant_id, stream_id, digest, bucket_bytes', `, ${LEAVE_BUCKET}`] : ['1', ''];
    const [deleted] = await tx.$queryRawUnsafe<{ count: number }[]>(
      `WITH gone AS (
         DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
           SELECT ctid FROM (SELECT ctid FROM ${table} WHERE ${rows} OFFSET 0) own LIMIT ${ROWS_A_STEP}))
         RETURNING ${returned})${then}
       SELECT count(*)::int FROM gone`,
      tenantId,
      runIds,
    );
    more ||= deleted?.count === ROWS_A_STEP;
  }
  return more;
}

/** Deletes another page of a long run that has been removed. True if there was one. */
export async function doRemovalChore(tx: Transaction): Promise<boolean> {
  const [chore] = await tx.$queryRaw<{ tenant_id: string; run_id: string }[]>`
    SELECT * FROM removal_chores WHERE EXISTS (SELECT 1 FROM removed_runs WHERE key = removal_key(tenant_id, 'run:' || run_id))
    LIMIT 1 FOR UPDATE SKIP LOCKED`;
  if (!chore) return false;
  await tx.$queryRawUnsafe(ALLOW);
  if (!(await deletePage(tx, chore.tenant_id, [chore.run_id])))
    await tx.removalChore.deleteMany({ where: chore });
  return true;
}
