import type { Transaction } from '@/lib/db/database';
import type { Removable } from '@/lib/domain/config/retention';
import { ROLLBACK_RUN_PREFIX } from '@/lib/domain/run/rollback';

/** What the gate still looks back on when it judges. */
export interface Needs {
  /** The tools whose calls a limit or a standing grant counts, each from which time on. */
  counted: { name: string; since: Date }[];
  /** The contexts in which a rejection or a bad spot check lowers autonomy, likewise. */
  strikes: { name: string; since: Date }[];
  /** The contexts with a quota that a run shares with its descendants. */
  shared: string[];
  now: Date;
}

const step = (condition: string) =>
  `EXISTS (SELECT 1 FROM (SELECT * FROM steps WHERE tenant_id = $1 AND run_id = r.run_id OFFSET 0) p WHERE ${condition})`;
const run = (choice: string, condition = 'true') =>
  `EXISTS (SELECT 1 FROM (SELECT * FROM runs WHERE tenant_id = $1 AND ${choice} OFFSET 0) other WHERE ${condition})`;
const within = (list: 'counted' | 'strikes') =>
  `ARRAY(SELECT name FROM json_to_recordset($3::json -> '${list}') AS each (name text, since timestamptz) WHERE since < s.active_at)`;

const IS_ROLLBACK = `starts_with(r.run_id, '${ROLLBACK_RUN_PREFIX}')`;
const ROOT = 'coalesce(r.root_run_id, r.run_id)';

/** The runs on which a hold or a case also covers `r`: itself, its ancestors, and the run whose write it rolls back. */
export const COVERED_BY = `(ARRAY[r.run_id, r.root_run_id, CASE WHEN ${IS_ROLLBACK} THEN r.source_run_id END] || ARRAY(
  WITH RECURSIVE up (id) AS (
    SELECT r.parent_run_id WHERE r.parent_run_id <> r.root_run_id
    UNION SELECT (SELECT parent_run_id FROM runs WHERE tenant_id = $1 AND run_id = id) FROM up WHERE id IS NOT NULL)
  SELECT id FROM up))`;
const namedIn = (table: string) => `${COVERED_BY} && ARRAY(SELECT run_id FROM ${table} WHERE tenant_id = $1)`;

/** Why a run `r` that is old enough stays with its content. The first that holds is given. */
const KEEPS_ALL = {
  legal_hold: namedIn('legal_holds'),
  test_case: namedIn('test_cases'),
  damaged: `s.stream_id IN (SELECT subject FROM checks WHERE tenant_id = $1 AND kind = 'verify' AND NOT ok)`,
  unsettled: `r.due_at IS NOT NULL OR s.open_steps > 0
    OR ${step(`p.due_at IS NOT NULL OR p.ledger IN ('unknown', 'task', 'observing')`)}
    OR r.run_id IN (SELECT run_id FROM erasure_chores WHERE tenant_id = $1)
    OR ${run('source_run_id = r.run_id', `starts_with(other.run_id, '${ROLLBACK_RUN_PREFIX}') AND other.ended_at IS NULL`)}`,
  grant: step(`p.grant_until > ($3::json ->> 'now')::timestamptz`),
};

/** Why it stays, though its content may go. */
const KEEPS_EVENTS = {
  counted: `cardinality(${within('counted')}) > 0 AND ${step(`p.status = 'succeeded' AND p.tool = ANY(${within('counted')})`)}`,
  autonomy: `r.context = ANY(${within('strikes')}) AND ${step(`p.status = 'rejected' OR p.spot_check = 'not_fine'`)}`,
  // Its descendants' quotas are counted from it, and they are adopted through it.
  family: `${run('root_run_id = r.run_id', 'other.ended_at IS NULL')}
    OR (r.context IN (SELECT json_array_elements_text($3::json -> 'shared'))
      AND (${run(`run_id = ${ROOT}`, 'other.ended_at IS NULL')} OR ${run(`root_run_id = ${ROOT}`, 'other.ended_at IS NULL')}))`,
  // Without it, the write could be rolled back a second time.
  rollback: `${IS_ROLLBACK} AND ${run('run_id = r.source_run_id')}`,
};

export type Keep = keyof typeof KEEPS_ALL | keyof typeof KEEPS_EVENTS;

export interface OldRun {
  run_id: string;
  ended_at: Date;
  active_at: Date;
  events: number;
  bytes: number;
  /** Its last event is as old, by its own time and by the seals'. */
  is_due: boolean;
  is_sealed: boolean;
  keep: Keep | null;
  /** A limit or a grant still counts one of its calls. This and the next are false unless content is sought. */
  counts: boolean;
  has_content: boolean;
}

/**
 * A run's times are only the database's word, and the gate signs for what it removes. So the seal before the one that
 * took its head, which shows when that head was not yet there, must be old enough too.
 */
const describe = (what: Removable, runs: string) => `
  SELECT r.run_id, r.ended_at, s.active_at, s.seq AS events, s.bytes, leaves.seq IS NOT DISTINCT FROM s.seq AS is_sealed,
    greatest(s.active_at, (
      SELECT (body::json ->> 'sealed_at')::timestamptz FROM seals WHERE tenant_id = $1 AND size <= leaves.position
      ORDER BY size DESC LIMIT 1)) <= $2::timestamptz AS is_due,
    CASE ${Object.entries({ ...KEEPS_ALL, ...(what === 'runs' && KEEPS_EVENTS) })
      .map(([keep, holds]) => `WHEN ${holds} THEN '${keep}'`)
      .join(' ')} END AS keep,
    ${what === 'content'} AND ${KEEPS_EVENTS.counted} AS counts,
    ${what === 'content'} AND EXISTS (SELECT 1 FROM blobs WHERE tenant_id = $1 AND stream_id = s.stream_id AND erased_seq IS NULL OFFSET 0) AS has_content
  FROM (SELECT * FROM runs WHERE ${endedBy(what)} AND ${runs}) r,
    LATERAL (SELECT stream_id, seq, bytes, (state::json ->> 'active_at')::timestamptz AS active_at,
      json_array_length(state::json -> 'open') AS open_steps
      FROM streams WHERE tenant_id = $1 AND stream_id = 'run:' || r.run_id LIMIT 1) s,
    LATERAL (SELECT max(seq) AS seq, max(position) AS position FROM (
      SELECT seq, position FROM seal_leaves WHERE tenant_id = $1 AND stream_id = s.stream_id OFFSET 0) own) leaves
  ORDER BY r.ended_at, r.run_id`;

const endedBy = (what: Removable) =>
  `tenant_id = $1 AND ended_at <= $2::timestamptz ${what === 'content' ? 'AND NOT is_empty' : ''}`;

export interface Search {
  tenantId: string;
  what: Removable;
  cutoff: Date;
  needs: Needs;
}

/** A place among a tenant's ended runs. */
export type After = [ended_at: string, run_id: string];
export const placeOf = ({ ended_at, run_id }: OldRun): After => [ended_at.toISOString(), run_id];

const START: After = ['-infinity', ''];
const beyond = (time: string, id: string) =>
  `ended_at >= ${time}::text::timestamptz AND (ended_at, run_id) > (${time}::text::timestamptz, ${id})`;

export async function countOldRuns(tx: Transaction, { tenantId, what, cutoff }: Search, after = START) {
  const statement = `SELECT count(*)::int FROM runs WHERE ${endedBy(what)} AND ${beyond('$3', '$4')}`;
  return (
    (await tx.$queryRawUnsafe<{ count: number }[]>(statement, tenantId, cutoff, ...after))[0]?.count ?? 0
  );
}

/** Runs that ended by the cutoff, the oldest first. */
export function readOldRuns(
  tx: Transaction,
  { tenantId, what, cutoff, needs }: Search,
  { after = START, limit }: { after?: After; limit: number },
): Promise<OldRun[]> {
  const page = `${beyond('$4', '$5')} ORDER BY ended_at, run_id LIMIT ${limit}`;
  return tx.$queryRawUnsafe(describe(what, page), tenantId, cutoff, JSON.stringify(needs), ...after);
}

/** The same of some runs, which nothing can change until the transaction ends. One that is being changed is left out. */
export async function lockOldRuns(
  tx: Transaction,
  { tenantId, what, cutoff, needs }: Search,
  runIds: string[],
) {
  const locked = await tx.$queryRaw<{ run_id: string }[]>`
    SELECT substr(stream_id, 5) AS run_id FROM streams
    WHERE tenant_id = ${tenantId} AND stream_id = ANY(${runIds.map((id) => `run:${id}`)}) FOR UPDATE SKIP LOCKED`;
  const values = [tenantId, cutoff, JSON.stringify(needs), locked.map(({ run_id }) => run_id)];
  return tx.$queryRawUnsafe<OldRun[]>(describe(what, 'run_id = ANY($4)'), ...values);
}
