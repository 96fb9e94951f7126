import type { QueryConfig } from 'pg';
import type { Append } from './append';
import type { Clock } from './clock';
import { deliverySql, ROUTED_COLUMNS } from './deliveries';
import type { Rows } from './project';
import { ADD_TO_TALLY } from './tallies';
import { BUCKETS_AFTER, CHECK_CLAIMS, TAKE_TURNS, TURN_TAKEN } from './turns-sql';
import { unknownTwinSql } from './twins';

/*
 * A batch of appends is one statement, so it is one commit and one round trip. `moved` holds the streams whose
 * head and guards were still as decided, and every other write is joined to it. Upserts are used throughout
 * because they always go by the primary key, whatever the planner believes about a table's size. An erasure
 * changes the stream's salt, so digests that were made with the old one are refused.
 */
const moveHeads = (withClaims: boolean) => `
  a AS MATERIALIZED (
    SELECT * FROM json_to_recordset($1) AS a (
      n int, tenant_id text, stream_id text, run_id text, salt text, from_head text, seq int, head text, state text,
      bytes float8, joined_bytes float8, authority_version int, not_after timestamptz, absent_steps text[], no_twins text[], now timestamptz)),
  heads AS (
    INSERT INTO streams AS s (tenant_id, stream_id, seq, head, salt, state, bytes, joined_bytes)
    SELECT tenant_id, stream_id, seq, head, salt, state, bytes, joined_bytes FROM a
    WHERE authority_version = (SELECT t.authority_version FROM tenants t WHERE t.id = a.tenant_id)
      AND (not_after IS NULL OR clock_timestamp() < not_after)
      AND NOT EXISTS (SELECT 1 FROM unnest(absent_steps) absent WHERE EXISTS (
        SELECT 1 FROM steps p WHERE p.tenant_id = a.tenant_id AND p.run_id = a.run_id AND p.step_id = absent OFFSET 0) OFFSET 0)
      AND NOT EXISTS (SELECT 1 FROM unnest(no_twins) twin WHERE EXISTS (${unknownTwinSql('a.tenant_id', 'twin', 'a.now')}) OFFSET 0)
      ${withClaims ? 'AND n NOT IN (SELECT n FROM outrun)' : ''}
    ORDER BY tenant_id, stream_id
    ON CONFLICT (tenant_id, stream_id) DO UPDATE SET seq = excluded.seq, head = excluded.head, state = excluded.state,
      bytes = s.bytes + excluded.bytes, joined_bytes = s.joined_bytes + excluded.joined_bytes,
      unsealed_since = coalesce(s.unsealed_since, now())
    WHERE s.salt = excluded.salt AND s.head = (
      SELECT from_head FROM a
      WHERE a.head = excluded.head AND (not_after IS NULL OR clock_timestamp() < not_after))
    RETURNING s.head),
  moved AS MATERIALIZED (SELECT n, tenant_id, stream_id, run_id FROM a WHERE head IN (SELECT head FROM heads))`;

interface Table {
  /** The columns that come from `moved`. */
  keys: string;
  /** The others, with their types. */
  columns: string;
  onConflict?: string;
}

const update = (key: string, columns: string[]) =>
  `ON CONFLICT (${key}) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`;

const TABLES: Record<'events' | keyof Rows, Table> = {
  events: { keys: 'tenant_id, stream_id', columns: 'seq int, step_id text, hash text, body text' },
  blobs: {
    keys: 'tenant_id, stream_id',
    columns: 'digest text, salt text, content text, layout int, joined_bytes int',
    onConflict: 'ON CONFLICT DO NOTHING',
  },
  layouts: { keys: 'tenant_id, stream_id', columns: 'number int, entries text' },
  runs: {
    keys: 'tenant_id, run_id',
    columns: `context text, agent text, status text, parent_run_id text, root_run_id text,
      implicit_key text, former_key text, source_run_id text, rating text, started_at timestamptz,
      ended_at timestamptz, incident_at timestamptz, due_at timestamptz`,
    onConflict: update('tenant_id, run_id', [
      'status',
      'implicit_key',
      'former_key',
      'ended_at',
      'incident_at',
      'rating',
      'due_at',
    ]),
  },
  steps: {
    keys: 'tenant_id, run_id',
    columns: `step_id text, seq int, kind text, status text, agent text, tool text, operation_id text, spot_check text, ledger text,
      environment text, risk_level text, tokens float8, cost_micros float8, recovered boolean,
      fingerprint text, origin_fingerprint text, reference text, grant_until timestamptz, created_at timestamptz, due_at timestamptz, state text`,
    onConflict:
      update('tenant_id, run_id, step_id', [
        'status',
        'operation_id',
        'spot_check',
        'ledger',
        'tokens',
        'cost_micros',
        'recovered',
        'grant_until',
        'created_at',
        'due_at',
        'state',
      ]) +
      `, reference = coalesce(excluded.reference, steps.reference),
      awaited_lock = CASE WHEN excluded.status = 'approved' THEN steps.awaited_lock END`,
  },
  tallies: {
    keys: 'tenant_id, run_id',
    columns: `slot timestamptz, agent text, tool text, environment text, risk_level text,
      calls int, blocked int, recoveries int, unknown int, tokens float8, cost_micros float8, priced_tokens float8`,
    onConflict: ADD_TO_TALLY,
  },
  approvals: {
    keys: 'tenant_id, run_id',
    columns: `approval_id text, step_id text, status text, tool text, risk_level text, context text, agent text,
      approvers_required int, groups text[], excluded_user_id text, requested_at timestamptz, expires_at timestamptz,
      closed_at timestamptz, search_text text, flags text[], mentioned text[]`,
    onConflict: update('tenant_id, approval_id', ['status', 'closed_at', 'groups', 'mentioned']),
  },
  snapshots: { keys: 'tenant_id, run_id', columns: 'seq int, state text' },
  decisions: {
    keys: 'tenant_id',
    columns: 'approval_id text, user_id text, stand_in_for text, kind text, decided_at timestamptz',
  },
  search_entries: {
    keys: 'tenant_id, run_id',
    columns: 'step_id text, prompt text',
    onConflict: `ON CONFLICT (tenant_id, run_id, step_id, prompt) DO UPDATE SET version = search_entries.version + 1, due_at = now()`,
  },
  deliveries: { keys: '', columns: ROUTED_COLUMNS },
  limit_charges: {
    keys: 'tenant_id, run_id',
    columns: 'step_id text, bucket text, turn int, amount float8, charged_at timestamptz',
    onConflict: update('tenant_id, run_id, step_id, bucket', ['amount', 'charged_at']),
  },
};

type TableName = keyof typeof TABLES;
const TABLE_NAMES = Object.keys(TABLES) as TableName[];

function insertInto(name: TableName, parameter: number, withClaims: boolean): string {
  const { keys, columns, onConflict = '' } = TABLES[name];
  const names = columns.replace(/(\w+) [\w[\]]+/g, '$1');
  const rows = `ROWS FROM (json_to_recordset($${parameter}) AS (${columns}), unnest($${parameter + 1}::int[])) AS r (${names}, n)
    JOIN moved USING (n)`;
  if (name === 'deliveries') return `new_deliveries AS (${deliverySql(rows, 'moved.tenant_id')})`;
  const values = name === 'limit_charges' && withClaims ? names.replace('turn', TURN_TAKEN) : names;
  return `new_${name} AS (
    INSERT INTO ${name} (${keys}, ${names})
    SELECT ${keys}, ${values} FROM ${rows}
    ${onConflict})`;
}

function bytesOf({ events, rows }: Append): number {
  let bytes = 0;
  for (const { body } of events) bytes += Buffer.byteLength(body);
  for (const { content = '' } of rows.blobs) bytes += Buffer.byteLength(content);
  for (const { entries } of rows.layouts) bytes += Buffer.byteLength(entries);
  return bytes;
}

function headOf(append: Append, n: number, clock: Clock, now: string) {
  const { tenant_id, stream_id, run_id, salt, state, from, to, guards, rows } = append;
  return {
    n,
    tenant_id,
    stream_id,
    run_id,
    salt,
    state,
    bytes: bytesOf(append),
    joined_bytes: rows.blobs.reduce((sum, { joined_bytes = 0 }) => sum + joined_bytes, 0),
    from_head: from.head,
    seq: to.seq,
    head: to.head,
    authority_version: guards.authority_version,
    not_after: guards.not_after && clock.onDatabase(Date.parse(guards.not_after)).toISOString(),
    absent_steps: guards.absent_steps,
    no_twins: guards.no_twins,
    now,
  };
}

/** A table's rows, and for each the position of its append. */
function rowsFor(name: TableName, appends: Append[]) {
  const [rows, owners]: [object[], number[]] = [[], []];
  appends.forEach((append, n) => {
    for (const row of name === 'events' ? append.events : append.rows[name]) {
      rows.push(row);
      owners.push(n);
    }
  });
  return { name, rows, owners };
}

const statements = new Map<string, string>();

export interface Appended {
  /** The positions of the appends that were made. */
  made: number[];
  buckets?: [last: number, since: number][];
}

/** It returns one `Appended`. A table with nothing to write is left out. */
export function appendQuery(appends: Append[], clock: Clock): QueryConfig<string[]> {
  const now = new Date(clock.now()).toISOString();
  const heads = appends.map((append, n) => headOf(append, n, clock, now));
  const written = TABLE_NAMES.map((name) => rowsFor(name, appends)).filter(({ rows }) => rows.length > 0);

  const claims = appends
    .flatMap(({ tenant_id, claims }, n) => claims.map((claim) => ({ n, tenant_id, ...claim })))
    .map((claim, k) => ({ k, ...claim }));
  const withClaims = claims.length > 0;
  const leading = withClaims ? [heads, claims] : [heads];

  const name = `append_${leading.length}_${written.map((table) => TABLE_NAMES.indexOf(table.name)).join('_')}`;
  let text = statements.get(name);
  if (!text) {
    const inserts = written.map((table, at) =>
      insertInto(table.name, leading.length + 2 * at + 1, withClaims),
    );
    const first = withClaims ? [CHECK_CLAIMS, moveHeads(true), TAKE_TURNS] : [moveHeads(false)];
    const buckets = withClaims ? `, ${BUCKETS_AFTER} AS buckets` : '';
    text = `WITH ${[...first, ...inserts].join(', ')} SELECT ARRAY(SELECT n FROM moved) AS made${buckets}`;
    statements.set(name, text);
  }
  const values = leading.map((rows) => JSON.stringify(rows));
  for (const { rows, owners } of written) values.push(JSON.stringify(rows), `{${owners.join()}}`);
  return { name, text, values };
}
