import type { RunEvent } from '@/lib/domain/run/events';
import { type CallStep, runStream } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';

export type ReviewEvent = Extract<RunEvent, { event_type: 'spot_check_reviewed' }>;

/** A step's state holds only the verdict. Who gave it, when and why is in its event. In the order asked. */
export async function readReviews(gate: Gate, tenantId: string, calls: { run_id: string; step: CallStep }[]) {
  const { rows } = await gate.db.pool.query<{ body: string | null }>(
    `SELECT (SELECT body FROM events e
              WHERE e.tenant_id = $1 AND e.stream_id = c.stream_id AND e.seq <= c.last_seq AND e.step_id = c.step_id
                AND strpos(e.body, '"event_type":"spot_check_reviewed"') > 0 ORDER BY e.seq DESC LIMIT 1) AS body
       FROM unnest($2::text[], $3::text[], $4::int[]) WITH ORDINALITY AS c (stream_id, step_id, last_seq, n) ORDER BY n`,
    [
      tenantId,
      calls.map(({ run_id }) => runStream(run_id)),
      calls.map(({ step }) => step.step_id),
      calls.map(({ step }) => step.last_seq),
    ],
  );
  return rows.map(({ body }) => (body === null ? undefined : (JSON.parse(body) as ReviewEvent)));
}
