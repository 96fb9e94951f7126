import type { Database, Transaction } from '@/lib/db/database';
import { runStream } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import { ERASED } from '@/lib/log/erasures';
import { renewedSalt } from '@/lib/log/salts';
import { LEAVE_BUCKET, ROWS_A_STEP } from './remove-runs';

const OF_RUNS = 'tenant_id = $1 AND run_id = ANY($2)';

const CLEAR_STEPS = `
  UPDATE steps SET reference = NULL, fingerprint = NULL, origin_fingerprint = NULL WHERE ctid = ANY(ARRAY(
    SELECT ctid FROM (SELECT ctid, reference, fingerprint, origin_fingerprint FROM steps WHERE ${OF_RUNS} OFFSET 0) own
    WHERE coalesce(reference, fingerprint, origin_fingerprint) IS NOT NULL LIMIT ${ROWS_A_STEP}))`;

/** What else was drawn from the content. A run's own search entry is filled in again, with its id and its agent. */
const CLEAR = [
  `UPDATE approvals SET search_text = '' WHERE ${OF_RUNS} AND search_text <> ''`,
  `DELETE FROM search_entries WHERE ${OF_RUNS} AND (step_id <> '' OR prompt <> '')`,
  `UPDATE search_entries SET text = NULL, masked_text = NULL, version = version + 1, due_at = now() WHERE ${OF_RUNS}`,
  `UPDATE checks SET problem = 'What it found has been erased.'
    WHERE tenant_id = $1 AND kind = 'replay' AND subject = ANY($2) AND problem IS NOT NULL`,
  'DELETE FROM test_attempts WHERE tenant_id = $1 AND run_ids && $2::text[]',
];

// A request goes before its parts, so that none is ever left without them.
const ERASE = `
  WITH gone AS MATERIALIZED (
    SELECT tenant_id, stream_id, digest, bucket_bytes FROM blobs
    WHERE tenant_id = $1 AND stream_id = ANY($2) AND erased_seq IS NULL ORDER BY layout IS NULL LIMIT ${ROWS_A_STEP} FOR UPDATE),
  erased AS (
    UPDATE blobs b SET ${ERASED}, erased_seq = $3::int FROM gone g
    WHERE (b.tenant_id, b.stream_id, b.digest) = (g.tenant_id, g.stream_id, g.digest) AND b.tenant_id = $1 AND b.stream_id = ANY($2)),
  ${LEAVE_BUCKET}
  SELECT stream_id, count(*)::int FROM gone GROUP BY 1`;

const RENEW_SALTS = `
  UPDATE streams s SET salt = given.salt FROM unnest($2::text[], $3::text[]) AS given (stream_id, salt)
  WHERE s.tenant_id = $1 AND s.stream_id = ANY($2) AND s.stream_id = given.stream_id`;

// A family's turn and a grant's hold nothing of the call.
const DROP_CHARGES = `DELETE FROM limit_charges WHERE ${OF_RUNS} AND bucket !~ '^(family|grant):'`;

/**
 * Erases all that these runs hold, or a page of it, under event `seq` of the tenant's stream. A run that a limit still
 * `counts` keeps its charges, and is not yet empty.
 */
export async function removeContent(
  tx: Transaction,
  tenant_id: string,
  runs: { run_id: string; counts: boolean }[],
  seq: number,
): Promise<{ blobs: number[]; more: boolean }> {
  const runIds = runs.map(({ run_id }) => run_id);
  const streams = runIds.map(runStream);
  await tx.run.updateMany({ where: { tenant_id, run_id: { in: runIds } }, data: { emptied_seq: seq } });
  // The indexes go first, so that none outlasts what it was drawn from.
  if ((await tx.$executeRawUnsafe(CLEAR_STEPS, tenant_id, runIds)) === ROWS_A_STEP)
    return { blobs: runs.map(() => 0), more: true };

  for (const statement of CLEAR) await tx.$executeRawUnsafe(statement, tenant_id, runIds);
  await tx.$executeRawUnsafe(RENEW_SALTS, tenant_id, streams, streams.map(renewedSalt));
  const erased = await tx.$queryRawUnsafe<{ stream_id: string; count: number }[]>(
    ERASE,
    tenant_id,
    streams,
    seq,
  );
  const counts = new Map(erased.map(({ stream_id, count }) => [stream_id, count]));
  const blobs = streams.map((stream) => counts.get(stream) ?? 0);
  if (blobs.reduce((sum, count) => sum + count, 0) === ROWS_A_STEP) return { blobs, more: true };

  const spent = runs.flatMap(({ run_id, counts }) => (counts ? [] : run_id));
  await tx.$executeRawUnsafe(DROP_CHARGES, tenant_id, spent);
  await tx.run.updateMany({ where: { tenant_id, run_id: { in: spent } }, data: { is_empty: true } });
  return { blobs, more: false };
}

/**
 * Call it before content is added to a run whose salt was renewed, such as the note of a late rating. If the run is
 * emptied in between, its salt changes again, and the append starts over.
 */
export async function noteRefill({ prisma }: Database, { tenantId, runId }: RunRef): Promise<void> {
  await prisma.run.updateMany({
    where: { tenant_id: tenantId, run_id: runId, is_empty: true },
    data: { is_empty: false },
  });
}
