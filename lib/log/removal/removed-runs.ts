import { GateError } from '@/lib/core/errors';
import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { GATE } from '@/lib/domain/run/draft';
import { runStream } from '@/lib/domain/run/state';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Clock } from '@/lib/log/clock';
import type { RunRef } from '@/lib/log/read';
import type { RemovalNotice } from '@/lib/proof/removal';

const NOTICE = `
  SELECT (SELECT body FROM events WHERE tenant_id = $1 AND stream_id = '${ADMIN_STREAM}' AND seq = removed_seq)
  FROM removed_runs WHERE key = removal_key($1, $2)`;

/** When retention removed this run, if it did. `verify` checks the notice. */
export async function readRemoval({ pool }: Database, { tenantId, runId }: RunRef) {
  const [row] = (await pool.query<{ body: string | null }>(NOTICE, [tenantId, runStream(runId)])).rows;
  if (!row) return undefined;
  const { seq, ts } = JSON.parse(row.body ?? '{}') as Partial<RemovalNotice>;
  return { seq, removed_at: ts };
}

/** For a run that the store does not have. Its steps are forgotten, so a request that it took could not be told from a new one. */
export async function refuseRemoved(db: Database, ref: RunRef): Promise<void> {
  const removal = await readRemoval(db, ref);
  if (!removal) return;
  const message = `Run "${ref.runId}" was removed by retention, and its id cannot be used again.`;
  throw new GateError('run_removed', message, { run_id: ref.runId, removed_at: removal.removed_at });
}

/** Ask once a reason to keep the run has been stored. It waits for a removal that is under way, which may not have seen that. */
export function isStillWhole(
  store: { db: Database; clock: Clock },
  { tenantId, runId }: RunRef,
): Promise<boolean> {
  return changeTenant(store, { tenantId, actor: GATE }, async (tx) => {
    const where = { tenant_id: tenantId, run_id: runId, emptied_seq: null };
    return { events: [], value: (await tx.run.count({ where })) > 0 };
  });
}
