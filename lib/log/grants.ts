import type { Database } from '@/lib/db/database';
import { readTogether } from '@/lib/db/read-together';
import { grantBucket } from '@/lib/domain/run/grants';
import type { HeldStep } from '@/lib/domain/run/state';
import { parseStep } from './read';

/** A request on whose approval a grant was given. */
export interface Given {
  run_id: string;
  context: string;
  agent: string;
  step: HeldStep & { gave: NonNullable<HeldStep['gave']> };
  uses: number;
}

const MOST_GRANTS = 500;

/** The uses come in the same statement, so a use that is made after this reading takes a turn that is taken. */
const GRANTS = `
  SELECT s.run_id, r.context, s.agent, s.state, (
    SELECT coalesce(max(turn), 0) FROM limit_charges
    WHERE tenant_id = $1 AND bucket = $5::text || (s.state::json #>> '{gave,grant_id}')) AS uses
  FROM (SELECT * FROM steps WHERE tenant_id = (SELECT $1::text) AND grant_until > (SELECT $2::timestamptz) OFFSET 0) s,
    LATERAL (SELECT context FROM runs WHERE tenant_id = $1 AND run_id = s.run_id LIMIT 1) r
  WHERE ($3::text IS NULL OR (s.agent = $3 AND s.tool = $4)) ORDER BY s.grant_until DESC LIMIT ${MOST_GRANTS}`;

/** Those that are not revoked, and whose time runs past `afterMs`. */
export async function readGrants(
  db: Database,
  tenantId: string,
  afterMs: number,
  of?: { agent: string; tool: string },
): Promise<Given[]> {
  const read = (times: number[]) =>
    db.pool.query<Omit<Given, 'step'> & { state: string }>({
      name: 'grants',
      text: GRANTS,
      values: [tenantId, new Date(Math.min(...times)), of?.agent, of?.tool, grantBucket('')],
    });
  const { rows } = await readTogether(
    db,
    ['grants', tenantId, of?.agent ?? '', of?.tool ?? ''],
    read,
    afterMs,
  );
  return rows
    .map(({ state, ...row }) => ({ ...row, step: parseStep(state) as Given['step'] }))
    .filter(({ step }) => Date.parse(step.gave.until) > afterMs);
}
