import { isGateError } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { getCard } from '@/lib/services/review/get-card';
import { loadApproval } from '@/lib/services/review/load-approval';
import { findPrecedents } from '@/lib/services/review/precedents';
import type { ChatRequest } from '@/lib/views/watch/chat-message';

/** Anyone may be in a chat. An admin who is no approver can read a request, and never a sensitive field. */
function onlooker(tenantId: string): Person {
  return { kind: 'person', tenantId, userId: '', email: '', roles: ['admin'], groups: [] };
}

export async function readForChat(gate: Gate, tenantId: string, approvalId: string): Promise<ChatRequest> {
  const who = onlooker(tenantId);
  const { run, step } = await loadApproval(gate, who, approvalId);
  const request = { run_id: run.run_id, step };
  const [card, [precedents = []]] = await Promise.all([
    getCard(gate, who, approvalId).catch((error: unknown) => {
      if (!isGateError(error) || error.code !== 'erased') throw error;
      return undefined;
    }),
    step.status === 'pending' ? findPrecedents(gate, who, [request]) : [],
  ]);
  return { run, step, card, precedents };
}
