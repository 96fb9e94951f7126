import { parseInput } from '@/lib/core/parse-input';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { ApprovalFilter, approvalsWhere } from './filter';

export async function countApprovals(gate: Gate, who: Staff, input: unknown): Promise<number> {
  authorise(who, 'read_approvals');
  return gate.db.prisma.approval.count({
    where: await approvalsWhere(gate, who, parseInput(ApprovalFilter, input)),
  });
}

/** The requests that wait for this person's vote. */
export function countPending(gate: Gate, who: Staff): Promise<number> {
  return countApprovals(gate, who, { status: 'pending', mine: true });
}
