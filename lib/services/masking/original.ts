import { MASK } from '@/lib/domain/masking/values';
import type { Staff } from '@/lib/domain/permissions';
import type { RunEvent } from '@/lib/domain/run/events';
import { runStream } from '@/lib/domain/run/state';
import { readSteps, type RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { marksFor } from './marks';
import { veilFor } from './veil';

const MENTIONS = 20;

/** For a blob that is asked for by its digest alone. The events that name it tell what it is. */
export async function maskOriginal(
  gate: Gate,
  who: Staff,
  ref: RunRef,
  digest: string,
  text: string,
): Promise<string> {
  if ((await marksFor(gate, who)).none) return text;
  const { rows } = await gate.db.pool.query<{ body: string }>(
    `SELECT body FROM events WHERE tenant_id = $1 AND stream_id = $2 AND strpos(body, $3) > 0
     ORDER BY seq LIMIT ${MENTIONS}`,
    [ref.tenantId, runStream(ref.runId), digest],
  );
  if (rows.length === 0) return JSON.stringify(MASK);
  const events = rows.map(({ body }) => JSON.parse(body) as RunEvent);
  const run_id = ref.runId;
  const steps = await readSteps(
    gate.db,
    ref.tenantId,
    events.map(({ step_id }) => ({ run_id, step_id: step_id ?? '' })),
  );
  const owners = events.map((event, n) => ({ run_id, step: steps[n], events: [event] }));
  return (await veilFor(gate, who, owners)).text(digest, text);
}
