import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { ADMIN_STREAM, type AdminEvent } from '@/lib/domain/admin-events';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { runStream } from '@/lib/domain/run/state';
import { Hex32 } from '@/lib/proof/signing';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';

export const EraseBlobsInput = z.strictObject({
  digests: z.array(Hex32).min(1).max(1_000),
  reason: z.string().trim().min(1).max(2_000),
});

const ERASE = `
  WITH erased AS (
    UPDATE blobs b SET content = NULL, salt = '', bucket_bytes = NULL, erased_seq = $4::int + wanted.n
    FROM unnest($3::text[]) WITH ORDINALITY AS wanted (digest, n)
    WHERE b.tenant_id = $1 AND b.stream_id = $2 AND b.digest = wanted.digest RETURNING b.tenant_id, b.stream_id, b.digest)
  INSERT INTO blob_chores SELECT *, now() FROM erased ON CONFLICT (tenant_id, stream_id, digest) DO NOTHING`;

/** What the search indexes drew from those blobs. */
const UNINDEX = `
  WITH unindexed AS (
    UPDATE steps SET reference = NULL, fingerprint = NULL, origin_fingerprint = NULL
    WHERE tenant_id = $1 AND run_id = $2 AND EXISTS (SELECT 1 FROM unnest($3::text[]) digest WHERE strpos(state, digest) > 0)
    RETURNING step_id)
  UPDATE approvals SET search_text = '' WHERE tenant_id = $1 AND run_id = $2 AND step_id IN (SELECT step_id FROM unindexed)`;

/** Destroys blobs' content and salts. Their digests stay in the events, so the chain still verifies. */
export async function eraseBlobs(
  gate: Gate,
  who: Staff,
  runId: unknown,
  input: unknown,
): Promise<{ erased: string[] }> {
  authorise(who, 'configure');
  const { ref, run } = await authoriseRun(gate, who, runId);
  const { digests, reason } = parseInput(EraseBlobsInput, input);
  const where = { tenant_id: ref.tenantId, run_id: ref.runId, due_at: { not: null } };
  if (run.status === 'running' || run.open.length > 0 || (await gate.db.prisma.step.count({ where })) > 0) {
    throw new GateError(
      'wrong_state',
      'The gate still needs this run’s content. End the run, resolve its unknown outcomes and let its observations finish first.',
    );
  }
  const [tenant_id, stream_id] = [ref.tenantId, runStream(ref.runId)];
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx) => {
    const blobs = await tx.blob.findMany({
      where: { tenant_id, stream_id, digest: { in: digests } },
      select: { digest: true, erased_seq: true },
    });
    const absent = digests.find((digest) => !blobs.some((blob) => blob.digest === digest));
    if (absent) throw new GateError('not_found', `This run has no blob ${absent}.`);
    const erased = blobs.filter(({ erased_seq }) => erased_seq === null).map(({ digest }) => digest);
    const { seq } = await tx.stream.findUniqueOrThrow({
      where: { tenant_id_stream_id: { tenant_id, stream_id: ADMIN_STREAM } },
    });
    await tx.$executeRawUnsafe(ERASE, tenant_id, stream_id, erased, seq);
    await tx.$executeRawUnsafe(UNINDEX, tenant_id, ref.runId, erased);
    const events = erased.map((digest): AdminEvent => ({
      event_type: 'blob_erased',
      payload: { stream_id, digest, reason },
    }));
    return { events, value: { erased } };
  });
}
