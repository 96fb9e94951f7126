import type { Database, Transaction } from '@/lib/db/database';
import type { LegalHold as Row } from '@/lib/db/generated/client';
import type { RunRef } from '@/lib/log/read';
import type { LegalHold } from '@/lib/views/runs/types';
import { COVERED_BY } from './old-runs';

export const presentHold = ({ run_id, reason, actor, placed_at }: Row): LegalHold => ({
  run_id,
  reason,
  actor,
  placed_at: placed_at.toISOString(),
});

/** A legal hold that covers one of these runs. A run's own comes before one that it inherits. */
export async function findHold(tx: Transaction, tenantId: string, runIds: string[]) {
  const [row] = await tx.$queryRawUnsafe<Row[]>(
    `SELECT h.* FROM runs r JOIN legal_holds h ON h.tenant_id = $1 AND h.run_id = ANY(${COVERED_BY})
     WHERE r.tenant_id = $1 AND r.run_id = ANY($2) ORDER BY h.run_id <> r.run_id LIMIT 1`,
    tenantId,
    runIds,
  );
  return row && presentHold(row);
}

export async function readKeeping({ prisma }: Database, { tenantId, runId }: RunRef) {
  const where = { tenant_id: tenantId, run_id: runId, emptied_seq: { not: null } };
  return {
    hold: await findHold(prisma, tenantId, [runId]),
    emptied: (await prisma.run.count({ where })) > 0,
  };
}
