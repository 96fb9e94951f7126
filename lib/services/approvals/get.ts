import type { Approval } from '@/lib/core/wire';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { loadApproval } from './load';
import { presentApproval } from './present';

export async function getApproval(gate: Gate, who: Staff, approvalId: string): Promise<Approval> {
  return presentApproval(gate, who, await loadApproval(gate, who, approvalId));
}
