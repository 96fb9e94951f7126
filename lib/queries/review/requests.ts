import type { Database } from '@/lib/db/database';
import { readEach } from '@/lib/db/read-together';
import type { RunEvent, StepRef } from '@/lib/domain/run/events';
import { type CallStep, type HeldStep, runStream } from '@/lib/domain/run/state';
import { parseStep } from '@/lib/log/read';
import { holds, member } from '@/lib/queries/json-text';
import { rows } from '@/lib/queries/sql';

/** Raw: it is prepared once, since each vote and each poll of a card starts here. */
export function locateRequest(db: Database, tenantId: string, approvalId: string) {
  const text = `SELECT (SELECT json_build_object('run_id', run_id, 'step_id', step_id) FROM approvals
    WHERE tenant_id = $1 AND approval_id = wanted.id) AS step
    FROM unnest((SELECT $2::text[])) WITH ORDINALITY AS wanted (id, place) ORDER BY place`;
  const read = async (ids: string[]) => {
    const query = { name: 'find_approvals', text, values: [tenantId, ids] };
    return (await db.pool.query<{ step: StepRef | null }>(query)).rows.map(({ step }) => step ?? undefined);
  };
  return readEach(db, ['approvals', tenantId], read, approvalId);
}

/**
 * In the order given. An id that the tenant does not have is left out.
 * Raw: each row is looked up by its key. On tables with no statistics yet, a join would scan the whole tenant.
 */
export async function readRequests(db: Database, tenantId: string, approvalIds: string[]) {
  const found = await rows<{ run_id: string; state: string }>(db)`
    SELECT s.run_id, s.state FROM unnest(${approvalIds}::text[]) WITH ORDINALITY AS wanted (approval_id, place),
      LATERAL (SELECT run_id, step_id FROM approvals WHERE tenant_id = ${tenantId} AND approval_id = wanted.approval_id LIMIT 1) a,
      LATERAL (SELECT run_id, state FROM steps WHERE tenant_id = ${tenantId} AND run_id = a.run_id AND step_id = a.step_id LIMIT 1) s
    ORDER BY wanted.place`;
  return found.map(({ run_id, state }) => ({ run_id, step: parseStep(state) as HeldStep }));
}

type ReviewEvent = Extract<RunEvent, { event_type: 'spot_check_reviewed' }>;

/** Raw: one event of each call, in the order asked. A step's state holds the verdict, but not who gave it or why. */
export async function readReviews(db: Database, tenantId: string, of: { run_id: string; step: CallStep }[]) {
  const found = await rows<{ body: string | null }>(db)`
    SELECT (SELECT body FROM events e
      WHERE e.tenant_id = ${tenantId} AND e.stream_id = c.stream_id AND e.seq <= c.last_seq AND e.step_id = c.step_id
        AND ${holds('e.body', member('event_type', 'spot_check_reviewed'))} ORDER BY e.seq DESC LIMIT 1) AS body
    FROM unnest(${of.map(({ run_id }) => runStream(run_id))}::text[], ${of.map(({ step }) => step.step_id)}::text[],
      ${of.map(({ step }) => step.last_seq)}::int[]) WITH ORDINALITY AS c (stream_id, step_id, last_seq, n) ORDER BY n`;
  return found.map(({ body }) => (body === null ? undefined : (JSON.parse(body) as ReviewEvent)));
}
