import type { Database } from '@/lib/db/database';
import { readEach } from '@/lib/db/read-together';
import type { RunEvent, StepRef } from '@/lib/domain/run/events';
import { runStream, type CallStep, type RunState, type StepState } from '@/lib/domain/run/state';
import type { Envelope } from '@/lib/proof/chain';

export interface RunRef {
  tenantId: string;
  runId: string;
}

export type StoredEvent = RunEvent & Envelope & { hash: string };

export interface RunHead {
  /** These three are absent if there is no such run. */
  run?: RunState;
  head?: string;
  salt?: string;
  steps: StepState[];
  authorityVersion: number;
  databaseMs: number;
}

const HEADS = `
  SELECT s.state, s.head, s.salt, t.authority_version, clock_timestamp() AS now,
    to_json(ARRAY(SELECT (SELECT state FROM steps p WHERE p.tenant_id = $1 AND p.run_id = r.run_id AND p.step_id = wanted)
      FROM unnest(r.step_ids) AS wanted)) AS steps
  FROM tenants t, ROWS FROM (json_to_recordset($2) AS (run_id text, step_ids text[])) WITH ORDINALITY AS r
  LEFT JOIN LATERAL (
    SELECT state, head, salt FROM streams WHERE tenant_id = $1 AND stream_id = '${runStream('')}' || r.run_id LIMIT 1) s ON true
  WHERE t.id = $1 ORDER BY r.ordinality`;

interface HeadRow {
  state: string | null;
  head: string | null;
  salt: string | null;
  steps: string[];
  authority_version: number;
  now: Date;
}

/** A run's head and some of its steps, as of one moment. */
export async function readHead(
  db: Database,
  { tenantId, runId }: RunRef,
  stepIds: string[] = [],
): Promise<RunHead> {
  const read = async (runs: object[]): Promise<(HeadRow | undefined)[]> =>
    (await db.pool.query({ name: 'read_heads', text: HEADS, values: [tenantId, JSON.stringify(runs)] })).rows;
  const row = await readEach(db, ['heads', tenantId], read, { run_id: runId, step_ids: stepIds });
  if (!row) throw new Error(`tenant ${tenantId} does not exist`);
  return {
    run: row.state ? (JSON.parse(row.state) as RunState) : undefined,
    head: row.head ?? undefined,
    salt: row.salt ?? undefined,
    steps: row.steps.filter(Boolean).map(parseStep),
    authorityVersion: row.authority_version,
    databaseMs: row.now.getTime(),
  };
}

export function parseStep(state: string): StepState {
  return JSON.parse(state) as StepState;
}

export async function readRun(db: Database, ref: RunRef): Promise<RunState | undefined> {
  return (await readRuns(db, ref.tenantId, [ref.runId])).get(ref.runId);
}

export async function readRuns(
  db: Database,
  tenantId: string,
  runIds: string[],
): Promise<Map<string, RunState>> {
  const { rows } = await db.pool.query<{ state: string }>(
    'SELECT state FROM streams WHERE tenant_id = $1 AND stream_id = ANY($2)',
    [tenantId, [...new Set(runIds)].map(runStream)],
  );
  return new Map(rows.map(({ state }) => JSON.parse(state) as RunState).map((run) => [run.run_id, run]));
}

export async function readStep(db: Database, ref: RunRef, stepId: string): Promise<StepState | undefined> {
  return (await readSteps(db, ref.tenantId, [{ run_id: ref.runId, step_id: stepId }]))[0];
}

/** In the order asked, from any runs of the tenant. */
export async function readSteps(db: Database, tenantId: string, refs: { run_id: string; step_id: string }[]) {
  const { rows } = await db.pool.query<{ state: string | null }>(
    `SELECT (SELECT state FROM steps s WHERE s.tenant_id = $1 AND s.run_id = r.run_id AND s.step_id = r.step_id) AS state
     FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS r (run_id, step_id, n) ORDER BY n`,
    [tenantId, refs.map((ref) => ref.run_id), refs.map((ref) => ref.step_id)],
  );
  return rows.map(({ state }) => (state === null ? undefined : parseStep(state)));
}

/** In the order asked: each call, or its latest replacement. */
export async function readLatestCalls(
  db: Database,
  tenantId: string,
  refs: StepRef[],
): Promise<(CallStep | undefined)[]> {
  const steps = (await readSteps(db, tenantId, refs)).map((step) =>
    step?.kind === 'call' ? step : undefined,
  );
  const onward = refs.flatMap((ref, at) => {
    const step_id = steps[at]?.replaced_by;
    return step_id ? [{ ...ref, step_id }] : [];
  });
  const latest = onward.length > 0 ? await readLatestCalls(db, tenantId, onward) : [];
  return steps.map((step) => (step?.replaced_by ? latest.shift() : step));
}

/** A run's steps in the order that they began, after the one whose first event is `afterSeq`. */
export async function readStepPage(
  db: Database,
  { tenantId, runId }: RunRef,
  afterSeq: number,
  limit: number,
) {
  const { rows } = await db.pool.query<{ state: string }>(
    'SELECT state FROM steps WHERE tenant_id = $1 AND run_id = $2 AND seq > $3 ORDER BY seq LIMIT $4',
    [tenantId, runId, afterSeq, limit],
  );
  return rows.map(({ state }) => parseStep(state));
}

export async function readEvents(
  db: Database,
  { tenantId, runId }: RunRef,
  {
    afterSeq = 0,
    toSeq = 2 ** 31 - 1,
    stepId,
    limit,
  }: { afterSeq?: number; toSeq?: number; stepId?: string; limit: number },
): Promise<StoredEvent[]> {
  const { rows } = await db.pool.query<{ body: string; hash: string }>(
    `SELECT body, hash FROM events
     WHERE tenant_id = $1 AND stream_id = $2 AND seq > $3 AND seq <= $4 AND ($5::text IS NULL OR step_id = $5)
     ORDER BY seq LIMIT $6`,
    [tenantId, runStream(runId), afterSeq, toSeq, stepId, limit],
  );
  return rows.map(({ body, hash }) => ({ ...(JSON.parse(body) as RunEvent & Envelope), hash }));
}
