import type { Database } from '@/lib/db/database';
import type { Blob } from '@/lib/db/generated/client';
import { SALT_CHARS } from '@/lib/domain/run/blobs';
import { rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import { inScope, PAGE, type Place, type Walk } from './walks';

const PAGE_BYTES = 16 * 1024 * 1024;

/** `sound` is null if the content is not in the row. */
export type HashedBlob = Omit<Blob, 'content'> & { sound: boolean | null };

const HASHED = verbatim(`tenant_id, stream_id, digest, salt, erased_seq, bucket_bytes, layout, joined_bytes,
  CASE WHEN content IS NOT NULL THEN
    length(salt) = ${SALT_CHARS} AND encode(sha256(convert_to(salt || content, 'UTF8')), 'hex') = digest END AS sound`);

/** A page is bounded in bytes too, so that large blobs hold nobody up for long. */
const hashedAmong = (next: (after: Partial<HashedBlob>) => Sql): Walk<HashedBlob & { full: boolean }> => ({
  page: (after, tenant) => sql`
    SELECT ${HASHED}, bytes >= ${PAGE_BYTES} AS full FROM (
      SELECT *, sum(coalesce(octet_length(content), 0)) OVER (ORDER BY tenant_id, stream_id, digest) AS bytes
      FROM (SELECT * FROM blobs WHERE ${next(after)} ORDER BY tenant_id, stream_id, digest LIMIT ${PAGE}) page
      WHERE ${inScope('page', tenant)}) b
    WHERE bytes - coalesce(octet_length(content), 0) < ${PAGE_BYTES} ORDER BY tenant_id, stream_id, digest`,
  more: (page) => page.length === PAGE || page.some(({ full }) => full),
});

/** Raw: blobs are hashed where they lie. */
export const BLOBS = hashedAmong(
  ({ tenant_id, stream_id = '', digest = '' }) =>
    sql`(tenant_id, stream_id, digest) > (${tenant_id}, ${stream_id}, ${digest})`,
);

export const blobsOfStream = (stream_id: string) =>
  hashedAmong(
    ({ tenant_id, digest = '' }) =>
      sql`tenant_id = ${tenant_id} AND stream_id = ${stream_id} AND digest > ${digest}`,
  );

/** `seq` is the event that names it. */
export type NamedBlob = Place & { seq: number; digest: string };

/** Raw: each is looked up by its key, since a join on a table with no statistics would scan it. */
export function findMissingBlobs(db: Database, named: NamedBlob[]) {
  const all = (column: keyof NamedBlob) => named.map((row) => row[column]);
  return rows<NamedBlob>(db)`
    SELECT named.* FROM unnest(${all('tenant_id')}::text[], ${all('stream_id')}::text[], ${all('seq')}::int[], ${all('digest')}::text[])
      named (tenant_id, stream_id, seq, digest)
    LEFT JOIN LATERAL (SELECT true AS found FROM blobs b
      WHERE b.tenant_id = named.tenant_id AND b.stream_id = named.stream_id AND b.digest = named.digest LIMIT 1) b ON true
    WHERE b.found IS NULL`;
}

/** Raw: it measures a run's blobs without reading them. */
export const sizeBlobs = (db: Database, tenantId: string, streamId: string) =>
  rows<{ bytes: number; joined_bytes: number }>(db)`
    SELECT coalesce(sum(coalesce(octet_length(content), bucket_bytes)), 0)::float8 + (
        SELECT coalesce(sum(octet_length(entries)), 0) FROM layouts WHERE tenant_id = ${tenantId} AND stream_id = ${streamId}) AS bytes,
      coalesce(sum(joined_bytes), 0)::float8 AS joined_bytes
    FROM blobs WHERE tenant_id = ${tenantId} AND stream_id = ${streamId} AND erased_seq IS NULL`;
