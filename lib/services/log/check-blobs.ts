import { isJsonObject } from '@/lib/core/json';
import type { Verification } from './verification';

const PAGE = 2_000;
const PAGE_BYTES = 16 * 1024 * 1024;

interface Place {
  tenant_id: string;
  stream_id: string;
}

interface Row extends Place {
  digest: string;
  sound: boolean;
  full: boolean;
}

// Blobs are hashed where they lie. A page is bounded in bytes too, so that large ones hold nobody up for long.
const BLOBS = `
  SELECT tenant_id, stream_id, digest, bytes >= ${PAGE_BYTES} AS full,
    encode(sha256(convert_to(salt || content, 'UTF8')), 'hex') = digest AS sound
  FROM (
    SELECT *, sum(octet_length(content)) OVER (ORDER BY tenant_id, stream_id, digest) AS bytes
    FROM (
      SELECT * FROM blobs
      WHERE (tenant_id, stream_id, digest) > ($2, $3, $4) ORDER BY tenant_id, stream_id, digest LIMIT ${PAGE}
    ) page
    WHERE $1::text IS NULL OR tenant_id = $1
  ) b
  WHERE bytes - octet_length(content) < ${PAGE_BYTES}
  ORDER BY tenant_id, stream_id, digest`;

const FIRST_MENTION = `
  SELECT min(seq) AS seq FROM events WHERE tenant_id = $1 AND stream_id = $2 AND strpos(body, $3) > 0`;

const MISSING = `
  SELECT named.* FROM unnest($1::text[], $2::text[], $3::int[], $4::text[]) named (tenant_id, stream_id, seq, digest)
  LEFT JOIN LATERAL (
    SELECT true AS found FROM blobs b
    WHERE b.tenant_id = named.tenant_id AND b.stream_id = named.stream_id AND b.digest = named.digest LIMIT 1
  ) b ON true
  WHERE b.found IS NULL`;

export async function checkBlobContents(check: Verification): Promise<void> {
  const more = (rows: Row[]) => rows.length === PAGE || rows.some((row) => row.full);
  for await (const rows of check.pages<Row>(BLOBS, { stream_id: '', digest: '' }, more)) {
    check.checked.blobs += rows.length;
    for (const blob of rows.filter((row) => !row.sound)) {
      const place = [blob.tenant_id, blob.stream_id, blob.digest];
      const first = await check.pool.query<{ seq: number | null }>(FIRST_MENTION, place);
      check.fault(blob, `blob ${blob.digest} does not match its digest`, first.rows[0]?.seq ?? undefined);
    }
  }
}

export async function checkBlobsExist(
  check: Verification,
  events: (Place & { seq: number; body: string })[],
): Promise<void> {
  const named = events.flatMap(({ tenant_id, stream_id, seq, body }) => {
    const { payload } = JSON.parse(body) as { payload: unknown };
    return blobsNamedIn(payload).map((digest) => ({ tenant_id, stream_id, seq, digest }));
  });
  const columns = (['tenant_id', 'stream_id', 'seq', 'digest'] as const).map((column) =>
    named.map((row) => row[column]),
  );
  const { rows } = await check.pool.query<(typeof named)[number]>(MISSING, columns);
  for (const row of rows) check.fault(row, `blob ${row.digest} is missing`, row.seq);
}

/** Every `*_digest` of a payload names a blob, but for the registration's, which is of the configuration. */
function blobsNamedIn(payload: unknown): string[] {
  if (!isJsonObject(payload)) return [];
  return Object.entries(payload).flatMap(([key, value]) => {
    if (typeof value !== 'string') return blobsNamedIn(value);
    return key.endsWith('_digest') && key !== 'registration_digest' ? [value] : [];
  });
}
