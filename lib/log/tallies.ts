import { MICROS } from '@/lib/domain/models/cost';
import type { RunState, StepState } from '@/lib/domain/run/state';
import type { Database } from '@/lib/db/database';

/** Every time zone's hours begin on one of these. */
export const SLOT_MS = 15 * 60_000;
const MERGED_AT_ONCE = 5_000;

export const TALLY_KEY = ['slot', 'agent', 'tool', 'environment', 'risk_level'];
export const TALLY_COUNTS = [
  'calls',
  'blocked',
  'recoveries',
  'unknown',
  'tokens',
  'cost_micros',
  'priced_tokens',
] as const;

export const ADD_TO_TALLY = `ON CONFLICT (tenant_id, ${TALLY_KEY.join(', ')}, run_id) DO UPDATE SET
  ${TALLY_COUNTS.map((count) => `${count} = tallies.${count} + excluded.${count}`).join(', ')}`;

/** The columns of `tallies` for each row of `steps`, one by one. */
export const STEP_TALLIES = `
  SELECT tenant_id, created_at AS slot, agent, coalesce(tool, '') AS tool, environment, coalesce(risk_level, '') AS risk_level,
    (kind = 'call')::int AS calls, (status = 'blocked')::int AS blocked, (recovered IS TRUE)::int AS recoveries,
    (status = 'unknown')::int AS unknown, coalesce(tokens, 0) AS tokens, coalesce(cost_micros, 0) AS cost_micros,
    CASE WHEN cost_micros IS NULL THEN 0 ELSE coalesce(tokens, 0) END AS priced_tokens
  FROM steps`;

export function tokensOf(step: StepState): number {
  return step.kind === 'record' && !step.inherited ? (step.input_tokens ?? 0) + (step.output_tokens ?? 0) : 0;
}

export function microsOf(step: StepState): number | undefined {
  const cost = step.kind === 'record' && !step.inherited ? step.cost : undefined;
  return cost && Math.round(cost * MICROS);
}

/** Whether the step's outcome was lost, or its sender was. */
export function wasLost(step: StepState): boolean {
  return (
    step.kind === 'call' && (step.status === 'unknown' || !!step.settled_by || step.code === 'lease_lost')
  );
}

function tallyOf({ agent, environment }: RunState, step: StepState, sign: number) {
  const call = step.kind === 'call' ? step : undefined;
  const count = (holds: boolean) => (holds ? sign : 0);
  return {
    slot: new Date(Math.floor(Date.parse(step.created_at) / SLOT_MS) * SLOT_MS).toISOString(),
    agent,
    tool: call?.tool ?? '',
    environment,
    risk_level: call?.risk_level ?? '',
    calls: count(call !== undefined),
    blocked: count(step.status === 'blocked'),
    recoveries: count(wasLost(step)),
    unknown: count(step.status === 'unknown'),
    tokens: sign * tokensOf(step),
    cost_micros: sign * (microsOf(step) ?? 0),
    priced_tokens: count(microsOf(step) !== undefined) * tokensOf(step),
  };
}

type Tally = ReturnType<typeof tallyOf>;

/** One run's tallies, with each row once. */
export function sumTallies(parts: Tally[]): Tally[] {
  const sums = new Map<string, Tally>();
  for (const part of parts) {
    const key = `${part.slot} ${part.risk_level} ${part.tool}`;
    const sum = sums.get(key);
    if (sum) for (const count of TALLY_COUNTS) sum[count] += part[count];
    else sums.set(key, { ...part });
  }
  return [...sums.values()].filter((sum) => TALLY_COUNTS.some((count) => sum[count] !== 0));
}

/** What must be added to the tallies when the steps `before` become the steps `after`. */
export function tallyChanges(run: RunState, before: StepState[], after: StepState[]): Tally[] {
  return sumTallies([
    ...before.map((step) => tallyOf(run, step, -1)),
    ...after.map((step) => tallyOf(run, step, 1)),
  ]);
}

// It waits for no append, and takes the merged rows in order, so it cannot deadlock.
const MERGE = `
  WITH taken AS (
    DELETE FROM tallies WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM tallies WHERE run_id <> '' ORDER BY slot LIMIT ${MERGED_AT_ONCE} FOR UPDATE SKIP LOCKED))
    RETURNING *),
  merged AS (
    INSERT INTO tallies (tenant_id, ${TALLY_KEY.join(', ')}, run_id, ${TALLY_COUNTS.join(', ')})
    SELECT tenant_id, ${TALLY_KEY.join(', ')}, '', ${TALLY_COUNTS.map((count) => `sum(${count})`).join(', ')}
    FROM taken GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6 ${ADD_TO_TALLY})
  SELECT count(*)::int AS taken FROM taken`;

/** Merges runs' own rows. Sums are the same before and after. True if there may be more. */
export async function mergeTallies({ pool }: Database): Promise<boolean> {
  return (await pool.query<{ taken: number }>(MERGE)).rows[0]?.taken === MERGED_AT_ONCE;
}
