import type { Database } from '@/lib/db/database';
import { and, rows, type Sql, sql, verbatim } from '@/lib/queries/sql';
import type { Marked } from '@/lib/views/runs/masking/marks';

export type EntryKey = Record<'run_id' | 'step_id' | 'prompt', string> & { version: number };

export interface Filled extends EntryKey {
  subject: string;
  marks: number;
  text: string;
  masked_text?: string;
}

export interface Sought {
  /** Folded. */
  text: string;
  /** The marks that bind the reader. With none, they see everything. */
  marked: Marked[];
  /** Some entries were still to be filled in. */
  incomplete?: true;
}

/** An entry `e` that was masked before one of its marks was made. */
const OUTDATED = sql`e.subject = m.subject AND e.marks < m.since`;
const marksIn = (marked: Marked[]) =>
  sql`unnest(${marked.map(({ subject }) => subject)}::text[], ${marked.map(({ since }) => since)}::int[]) m (subject, since)`;

/** One of two conditions: the keys that one pass over the entries gave, or a test that costs a lookup for each row. */
export interface Holding {
  narrowed?: Sql;
  each?: Sql;
}

/** Up to this many entries are fetched by their keys. A commoner text is sooner found by reading from the newest on. */
const FEW = 3_000;

/**
 * Raw: a condition that a run, or with `step` a call, holds the text where the reader could see it. The way is chosen
 * here, because the embedded store has no statistics from which its planner could tell a rare text from a common one.
 */
export async function holdsText(
  db: Database,
  tenantId: string,
  { text, marked }: Sought,
  { run, step }: { run: Sql; step?: Sql },
): Promise<Holding> {
  const isMasked = marked.length > 0;
  const matching = and(
    sql`search_entries e WHERE e.tenant_id = ${tenantId}`,
    sql`strpos(${isMasked ? sql`coalesce(e.masked_text, e.text)` : sql`e.text`}, ${text}) > 0`,
    isMasked && sql`NOT EXISTS (SELECT 1 FROM ${marksIn(marked)} WHERE ${OUTDATED})`,
  );
  const found = await rows<EntryKey>(db)`SELECT run_id, step_id FROM ${matching} LIMIT ${FEW + 1}`;
  if (found.length > FEW)
    return {
      each: sql`EXISTS (SELECT 1 FROM ${and(matching, sql`e.run_id = ${run}`, step && sql`e.step_id = ${step}`)} OFFSET 0)`,
    };
  const narrowed = and(
    sql`${run} = ANY(${[...new Set(found.map(({ run_id }) => run_id))]})`,
    step &&
      sql`${run} || ' ' || ${step} = ANY(${found.map(({ run_id, step_id }) => `${run_id} ${step_id}`)})`,
  );
  return { narrowed };
}

/** The first rows of `select` in this order. They are sorted before any is tested, so that the testing can stop early. */
export function firstRows(select: Sql, alias: string, order: string, limit: number, text?: Holding): Sql {
  const sorted = sql`ORDER BY ${verbatim(order)}`;
  return text?.each
    ? sql`SELECT * FROM (${select} ${sorted} OFFSET 0) ${verbatim(alias)} WHERE ${text.each} ${sorted} LIMIT ${limit}`
    : sql`${select} ${sorted} LIMIT ${limit}`;
}

/** Raw: it takes only the rows that no append holds, and so cannot deadlock with one. */
export const renewOutdated = (db: Database, tenantId: string, marked: Marked[]) => rows(db)`
  UPDATE search_entries SET due_at = now() - interval '1 second' WHERE ctid = ANY(ARRAY(
    SELECT e.ctid FROM ${marksIn(marked)} JOIN search_entries e ON ${OUTDATED}
    WHERE e.tenant_id = ${tenantId} AND e.due_at IS NULL FOR UPDATE OF e SKIP LOCKED))`;

/** A column of milliseconds may have been rounded up. */
const DUE = sql`due_at <= now() + interval '1 millisecond'`;

/** Raw: the database's clock. */
export const readTenantsDue = (db: Database) =>
  rows<{ id: string }>(db)`
    SELECT id FROM tenants t WHERE EXISTS (SELECT 1 FROM search_entries WHERE tenant_id = t.id AND ${DUE} OFFSET 0)`;

/** Raw: the same, and a table with no relation. The newest come first. */
export const readDueEntries = (db: Database, tenantId: string, limit: number) =>
  rows<EntryKey & { state: string | null; reference: string | null }>(db)`
    SELECT e.*, s.state, s.reference FROM (
      SELECT run_id, step_id, prompt, version FROM search_entries
      WHERE tenant_id = ${tenantId} AND ${DUE} ORDER BY due_at DESC LIMIT ${limit}) e
    LEFT JOIN LATERAL (
      SELECT state, reference FROM steps WHERE tenant_id = ${tenantId} AND run_id = e.run_id AND step_id = e.step_id LIMIT 1) s ON true`;

/** Raw: many rows at once, each only if it has not changed since it was read. One that is locked stays due. */
export const fillEntries = (db: Database, tenantId: string, filled: Filled[]) => rows(db)`
  UPDATE search_entries e SET due_at = NULL, subject = f.subject, marks = f.marks, text = f.text, masked_text = f.masked_text
  FROM json_to_recordset(${JSON.stringify(filled)}) f (run_id text, step_id text, prompt text, version int,
    subject text, marks int, text text, masked_text text),
  LATERAL (
    SELECT ctid AS place FROM search_entries
    WHERE (tenant_id, run_id, step_id, prompt, version) = (${tenantId}, f.run_id, f.step_id, f.prompt, f.version)
    FOR UPDATE SKIP LOCKED) own
  WHERE e.ctid = own.place`;

/** Raw: the database's clock. */
export const putOff = (db: Database, tenantId: string, { run_id, step_id, prompt }: EntryKey) => rows(db)`
  UPDATE search_entries SET due_at = now() + interval '10 minutes'
  WHERE (tenant_id, run_id, step_id, prompt) = (${tenantId}, ${run_id}, ${step_id}, ${prompt})`;
