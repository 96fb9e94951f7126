import type { Database } from '@/lib/db/database';
import type { StepRef } from '@/lib/domain/run/events';
import type { StepState } from '@/lib/domain/run/state';
import { parseStep, type RunRef } from './read';

/** How far each kind of call is looked for, and how many of it are taken. */
const LOOKED = 600;
const TAKEN = 100;

/** As subqueries, they tell the planner nothing that would make it plan the statement anew each time. */
const [TENANT, TOOL, ENVIRONMENT] = [1, 2, 3].map((place) => `(SELECT $${place}::text)`);

const latest = (looked: string, taken: string) => `(
  SELECT run_id, step_id, agent, status, created_at FROM (
    SELECT * FROM steps WHERE tenant_id = ${TENANT} AND ${looked} ORDER BY created_at DESC LIMIT ${LOOKED}) s
  WHERE environment = ${ENVIRONMENT} AND ${taken} ORDER BY created_at DESC LIMIT ${TAKEN})`;

/**
 * Each branch walks one index for a bounded way, so the cost does not follow the history. Waiting and approved requests
 * have branches of their own, so that a flood of blocked calls cannot wash them out.
 */
const PAST = `
  ${latest(`tool = ${TOOL}`, `(ledger IS NOT NULL OR status = 'approved')`)}
  UNION ${latest(`status = 'pending'`, `tool = ${TOOL}`)}
  UNION (
    SELECT s.run_id, s.step_id, s.agent, s.status, s.created_at
    FROM (SELECT run_id, step_id, status FROM approvals WHERE tenant_id = ${TENANT} AND tool = ${TOOL} AND closed_at IS NOT NULL
      ORDER BY closed_at DESC LIMIT ${LOOKED}) a,
      LATERAL (SELECT * FROM steps WHERE tenant_id = ${TENANT} AND run_id = a.run_id AND step_id = a.step_id LIMIT 1) s
    WHERE a.status = 'approved' AND s.environment = ${ENVIRONMENT} LIMIT ${TAKEN})
  ORDER BY created_at DESC, step_id DESC`;

export type PastRow = StepRef & { agent: string; status: StepState['status']; created_at: Date };

/** A tool's latest calls in one environment that people approved, that wrote with no person, or that wait. Newest first. */
export async function readPastCalls(db: Database, tenantId: string, tool: string, environment: string) {
  return (
    await db.pool.query<PastRow>({ name: 'past_calls', text: PAST, values: [tenantId, tool, environment] })
  ).rows;
}

/** Newest first. */
export async function readLatestSteps(
  db: Database,
  { tenantId, runId }: RunRef,
  limit: number,
): Promise<StepState[]> {
  const text = 'SELECT state FROM steps WHERE tenant_id = $1 AND run_id = $2 ORDER BY seq DESC LIMIT $3';
  const { rows } = await db.pool.query<{ state: string }>({
    name: 'latest_steps',
    text,
    values: [tenantId, runId, limit],
  });
  return rows.map(({ state }) => parseStep(state));
}
