import { isGateError, messageOf } from '@/lib/core/errors';
import { isUnavailable } from '@/lib/db/errors';
import { drawRunsToReplay } from '@/lib/queries/watch/sweeps';
import type { Gate } from '@/lib/runtime/gate';
import { replayStoredRun } from '@/lib/services/runs/replay-run';
import { openService } from '@/lib/services/service';
import { noteCheck } from './checks';

/** Decides some finished runs again, each once. One with erased content cannot be, and is left out. */
export const replaySample = openService('node', async (gate: Gate, tenantId: string): Promise<void> => {
  for (const { run_id } of await drawRunsToReplay(gate.db, tenantId)) {
    const problem = await replayStoredRun(gate, { kind: 'operator', tenantId }, run_id).then(
      ({ first_difference, missing }) => first_difference?.message ?? missing[0]?.what,
      (error: unknown) => {
        if (isUnavailable(error) || (isGateError(error) && error.code === 'unavailable')) throw error;
        return `It could not be read: ${messageOf(error)}`;
      },
    );
    // Retention may have taken the run, or its content, since it was drawn.
    const where = { tenant_id: tenantId, run_id, emptied_seq: null };
    if (problem && (await gate.db.prisma.run.count({ where })) === 0) continue;
    await noteCheck(gate, tenantId, 'replay', run_id, problem);
  }
});
