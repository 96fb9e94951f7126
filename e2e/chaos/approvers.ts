import type { Approval } from '@/lib/core/wire';
import type { Client } from './client';
import type { Journal, Vote } from './evidence';
import { editedAmount, type PlannedCall, type VoteKind } from './plan-calls';

export interface Approver {
  email: string;
  client: Client;
}

/** Casts the call's planned votes. A 409 means that the request has closed, perhaps by a vote whose answer was lost. */
export async function decide(
  approvers: Approver[],
  journal: Journal,
  call: PlannedCall,
  approvalId: string,
  firstNode: number,
): Promise<void> {
  async function vote(kind: VoteKind, turn: number) {
    const { email, client } = approvers[turn] as Approver;
    const node = firstNode + turn;
    const { action_hash } = await client.get<Approval>(`/approvals/${approvalId}`, { node });
    const { key } = call;
    const amount = { approve: call.amount, edit: editedAmount(call), reject: undefined }[kind];
    const cast: Vote = {
      key,
      approvalId,
      by: email,
      kind,
      amount,
      sentAtMs: Date.now(),
      acknowledged: false,
    };
    journal.votes.push(cast);
    const decision = { kind, action_hash, params: kind === 'edit' ? { key, amount } : undefined };
    const path = `/api/v1/approvals/${approvalId}/decisions`;
    cast.acknowledged = (await client.send(path, decision, { node, expected: [409] })).status === 200;
  }
  const votes = call.votes ?? [];
  if (call.contested) await Promise.all(votes.map(vote));
  else for (const [turn, kind] of votes.entries()) await vote(kind, turn);
}
