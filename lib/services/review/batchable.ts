import { LIMITS } from '@/lib/core/limits';
import type { Prisma } from '@/lib/db/generated/client';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { approvalsWhere } from '@/lib/services/approvals/filter';

/** As many rows as a person can really read at once. */
export const BATCH_SIZE = LIMITS.batchRequests;

/** The requests that wait for this person's vote and may be decided together with others. */
export async function batchable(gate: Gate, who: Staff): Promise<Prisma.ApprovalWhereInput> {
  const waiting = await approvalsWhere(gate, who, { status: 'pending', mine: true });
  return { ...waiting, risk_level: { not: 'critical' } };
}
