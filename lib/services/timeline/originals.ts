import { runStream } from '@/lib/domain/run/state';
import type { Originals } from '@/lib/domain/timeline/types';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import type { Veil } from '@/lib/services/masking/veil';

/** A blob over `maxBytes` stays in the store, and only its size is read. */
export async function readOriginals(
  gate: Gate,
  veil: Veil,
  { tenantId, runId }: RunRef,
  digests: (string | undefined)[],
  maxBytes: number,
): Promise<Originals> {
  const { rows } = await gate.db.pool.query<{ digest: string; bytes: number; text: string | null }>(
    `SELECT b.* FROM unnest($3::text[]) AS wanted, LATERAL (
       SELECT digest, octet_length(content) AS bytes, CASE WHEN octet_length(content) <= $4 THEN content END AS text
       FROM blobs WHERE tenant_id = $1 AND stream_id = $2 AND digest = wanted LIMIT 1) b`,
    [tenantId, runStream(runId), [...new Set(digests.filter(Boolean))], maxBytes],
  );
  return Object.fromEntries(
    rows.map(({ digest, bytes, text }) => [
      digest,
      { bytes, text: text === null ? undefined : veil.text(digest, text) },
    ]),
  );
}
