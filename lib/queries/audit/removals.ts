import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { holds, member } from '@/lib/queries/json-text';
import { rows, sql, verbatim } from '@/lib/queries/sql';
import type { Place } from './walks';

const TYPES = ['config_changed', 'legal_hold_placed', 'legal_hold_lifted', 'content_removed', 'runs_removed'];
const BEARS_ON_REMOVALS = TYPES.map((type) => holds('body', member('event_type', type))).reduce(
  (some, next) => sql`${some} OR ${next}`,
);

/** Raw: several types of event, by their text. */
export const readRetentionEvents = (db: Database, tenantId: string, afterSeq: number, limit: number) =>
  rows<{ seq: number; body: string }>(db)`
    SELECT seq, body FROM events WHERE tenant_id = ${tenantId} AND stream_id = ${ADMIN_STREAM} AND seq > ${afterSeq}
      AND (${BEARS_ON_REMOVALS}) ORDER BY seq LIMIT ${limit}`;

/** Raw: the key is a function of the database's. Those of a notice's runs whose ids are not barred by it. */
export const findUnbarred = (db: Database, tenantId: string, runIds: string[], seq: number) =>
  rows<{ run_id: string }>(db)`
    SELECT run_id FROM unnest(${runIds}::text[]) AS run_id
    WHERE (SELECT removed_seq FROM removed_runs WHERE key = removal_key(${tenantId}, 'run:' || run_id)) IS DISTINCT FROM ${seq}`;

/** Raw: each is looked up by its key. Those of a notice's runs that are still there, with how many blobs name that notice. */
export const readEmptied = (db: Database, tenantId: string, runIds: string[], seq: number) =>
  rows<{ run_id: string; ended_at: Date | null; blobs: number }>(db)`
    SELECT id AS run_id, r.ended_at,
      (SELECT count(*)::int FROM blobs WHERE tenant_id = ${tenantId} AND stream_id = 'run:' || id AND erased_seq = ${seq}) AS blobs
    FROM unnest(${runIds}::text[]) AS id, LATERAL (SELECT ended_at FROM runs WHERE tenant_id = ${tenantId} AND run_id = id LIMIT 1) r`;

/** Raw: several tables as of one moment. Those of the streams that are marked as removed, and of which nothing is left that no chore will take. */
export function findRemoved(db: Database, streams: Place[]) {
  const lacks = (table: string, of = 'stream_id = p.stream_id') =>
    `NOT EXISTS (SELECT 1 FROM ${table} WHERE tenant_id = p.tenant_id AND ${of} OFFSET 0)`;
  const ofRun = 'run_id = substr(p.stream_id, 5)';
  const isGone = `${lacks('streams')} AND ${lacks('runs', ofRun)} AND ${lacks('steps', ofRun)} AND ${lacks('seal_leaves')}
    AND ((${lacks('events')} AND ${lacks('blobs')}) OR NOT ${lacks('removal_chores', ofRun)})`;
  return rows<Place & { removed_seq: number }>(db)`
    SELECT p.*, r.removed_seq FROM json_to_recordset(${JSON.stringify(streams)}) AS p (tenant_id text, stream_id text),
      LATERAL (SELECT removed_seq FROM removed_runs WHERE key = removal_key(p.tenant_id, p.stream_id) LIMIT 1) r
    WHERE ${verbatim(isGone)}`;
}
