import type { Database } from '@/lib/db/database';
import { runStream } from '@/lib/domain/run/state';
import { rows, sql, verbatim } from '@/lib/queries/sql';

// Everything here is read to be searched by the node. What is sought is in no statement, so no database's log can hold it.

const RUNS_A_BATCH = 200;
const ROWS_A_PAGE = 500;
const PAGE_BYTES = 2 * 1024 * 1024;

/** Raw: as many runs as come to a page of bytes, and at least one. */
export const readRunBatch = (db: Database, tenantId: string, afterRun: string) => rows<{ run_id: string }>(
  db,
)`
  SELECT substr(stream_id, ${runStream('').length + 1}) AS run_id FROM (
    SELECT stream_id, sum(bytes) OVER (ORDER BY stream_id) - bytes AS before FROM (
      SELECT stream_id, bytes FROM streams WHERE tenant_id = ${tenantId} AND stream_id > ${runStream(afterRun)}
        AND starts_with(stream_id, ${runStream('')}) ORDER BY stream_id LIMIT ${RUNS_A_BATCH}) page) summed
  WHERE before < ${PAGE_BYTES} ORDER BY stream_id`;

/** The runs from `first` to `last`, in the order of their ids. */
export interface RunRange {
  tenantId: string;
  first: string;
  last: string;
}

export interface ContentRow {
  stream_id: string;
  digest: string;
  content: string | null;
  bucket_bytes: number | null;
  layout: number | null;
}

/** Raw: a page is bounded in bytes too, and content beyond that is not read. */
export async function* blobsIn(db: Database, { tenantId, first, last }: RunRange) {
  for (let after = { stream_id: runStream(first), digest: '' }; ;) {
    const page = await rows<ContentRow>(db)`
      SELECT stream_id, digest, content, bucket_bytes, layout FROM (
        SELECT *, sum(bytes) OVER (ORDER BY stream_id, digest) - bytes AS before FROM (
          SELECT *, coalesce(octet_length(content), 0) AS bytes FROM blobs
          WHERE tenant_id = ${tenantId} AND (stream_id, digest) > (${after.stream_id}, ${after.digest})
            AND stream_id <= ${runStream(last)} ORDER BY stream_id, digest LIMIT ${ROWS_A_PAGE}) page) summed
      WHERE before < ${PAGE_BYTES} ORDER BY stream_id, digest`;
    const end = page.at(-1);
    if (!end) return;
    after = end;
    yield page;
  }
}

/** Raw: it compares whole keys. */
export async function* eventsIn(db: Database, { tenantId, first, last }: RunRange) {
  for (let after = { stream_id: runStream(first), seq: 0 }; ;) {
    const page = await rows<{ stream_id: string; seq: number; body: string }>(db)`
      SELECT stream_id, seq, body FROM events
      WHERE tenant_id = ${tenantId} AND (stream_id, seq) > (${after.stream_id}, ${after.seq})
        AND stream_id <= ${runStream(last)} ORDER BY stream_id, seq LIMIT ${ROWS_A_PAGE}`;
    yield page;
    const end = page[ROWS_A_PAGE - 1];
    if (!end) return;
    after = end;
  }
}

/** Its names are as the database quotes them. */
export interface TextTable {
  name: string;
  key: { name: string; type: string }[];
  texts: string[];
}

/** Raw: the tables come from the database itself, so that a new one is searched without anyone remembering to. */
export const readTextTables = (db: Database) => rows<TextTable>(db)`
  SELECT quote_ident(c.relname) AS name,
    (SELECT coalesce(json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, NULL)) ORDER BY n), '[]')
     FROM unnest(i.indkey::int2[]) WITH ORDINALITY k (attnum, n) JOIN pg_attribute a USING (attnum)
     WHERE a.attrelid = c.oid AND attname <> 'tenant_id') AS key,
    ARRAY(SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      AND atttypid IN ('text'::regtype, 'text[]'::regtype, 'json'::regtype, 'jsonb'::regtype)
      AND attname !~ '^(tenant_id|sealed|salt|(.*_)?(hash|digests?))$' ORDER BY attnum) AS texts
  FROM pg_class c JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
  WHERE c.relnamespace = current_schema()::regnamespace
    AND EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = c.oid AND attname = 'tenant_id') ORDER BY c.relname COLLATE "C"`;

export interface TextRow {
  key: string[];
  text: string;
}

/** Raw: a page of any table's rows, each as its key and its texts. `only` is a condition from the source code. */
export function readTextRows(
  db: Database,
  tenantId: string,
  { name, key, texts }: TextTable,
  { after, only = 'true', limit = ROWS_A_PAGE }: { after?: string[]; only?: string; limit?: number },
) {
  const columns = key.map((column) => column.name);
  const given = (values: unknown[]) =>
    key.map(({ type }, at) => `$${values.push(after?.[at])}::${type}`).join();
  const later = key.length > 0 ? sql`(${verbatim(columns.join())}) > (${given})` : sql`false`;
  return rows<TextRow>(db)`
    SELECT ARRAY[${verbatim(columns.map((column) => `${column}::text`).join())}]::text[] AS key,
      concat_ws(' | ', ${verbatim(["''", ...texts].join())}) AS text
    FROM ${verbatim(name)} WHERE tenant_id = ${tenantId} AND ${verbatim(only)} AND ${after ? later : sql`true`}
    ORDER BY ${verbatim(['tenant_id', ...columns].join())} LIMIT ${limit}`;
}

/** Raw: the two tables have no relation. Erased blobs that the bucket may still hold. */
export const countUndeleted = async (db: Database, tenantId: string) =>
  (
    await rows<{ count: number }>(db)`
      SELECT count(*)::int FROM blob_chores c JOIN blobs b USING (tenant_id, stream_id, digest)
      WHERE c.tenant_id = ${tenantId} AND b.erased_seq IS NOT NULL`
  )[0]?.count ?? 0;
