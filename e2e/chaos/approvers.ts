import { setTimeout as sleep } from 'node:timers/promises';
import type { Approval } from '@/lib/core/wire';
import type { Client } from './client';
import type { Journal, Vote } from './evidence';
import { editedAmount, type PlannedCall, type VoteKind } from './plan-calls';
import { paramsOf, TIMEOUT_MS, TOOLS } from './tools';

export const DESK = ['ann@example.test', 'bob@example.test'];
export const ON_CALL = 'cat@example.test';

const [FORBIDDEN, CLOSED, EDIT_BLOCKED] = [403, 409, 422];
/** An edit of SQL is previewed, and is refused with one of these while its database is down. */
const UNREAD = ['target_unreadable', 'target_moved'];
const GIVE_UP_MS = 60_000;
const ASK_AGAIN_MS = 400;

/** The people who decide requests. They note all that they do. */
export class Approvers {
  /** The votes that asked for a grant, by their call's key. */
  private readonly granting = new Map<string, Vote>();

  constructor(
    private readonly clients: Map<string, Client>,
    private readonly journal: Journal,
    private readonly escalateMs: number,
  ) {}

  /** Casts the call's planned votes. A 409 means that the request has closed, perhaps by a vote whose answer was lost. */
  async decide(call: PlannedCall, approvalId: string, firstNode: number): Promise<void> {
    const votes = call.votes ?? [];
    const voters = call.onCall ? [ON_CALL, ...DESK] : DESK;
    const vote = async (kind: VoteKind, turn: number) => {
      // The desk's vote then meets the escalation, and the first vote that it lets in.
      if (call.onCall && turn > 0) await sleep(TIMEOUT_MS);
      await this.vote(call, approvalId, voters[turn] as string, kind, firstNode + turn);
    };
    if (call.contested) await Promise.all(votes.map(vote));
    else for (const [turn, kind] of votes.entries()) await vote(kind, turn);
  }

  /** Revokes the grant that was given on this key's request, if one was. */
  async revoke(key: string, node: number): Promise<void> {
    const vote = this.granting.get(key);
    const { grant_id } = vote ? await this.read(vote.approvalId, node) : {};
    if (!vote || !grant_id) return;
    await this.clientOf(vote.by).send(`/api/v1/grants/${grant_id}`, undefined, { node, method: 'DELETE' });
    vote.revokedAtMs = Date.now();
  }

  private async vote(call: PlannedCall, approvalId: string, by: string, kind: VoteKind, node: number) {
    const { action_hash } = await this.read(approvalId, node);
    const { key, grants } = call;
    const amount = { approve: call.amount, edit: editedAmount(call), reject: undefined }[kind];
    const cast: Vote = {
      key,
      approvalId,
      by,
      kind,
      amount,
      grants,
      sentAtMs: Date.now(),
      acknowledged: false,
    };
    this.journal.votes.push(cast);
    if (grants) this.granting.set(key, cast);
    const decision = {
      kind,
      action_hash,
      params: kind === 'edit' ? paramsOf(call, editedAmount(call)) : undefined,
      grant: grants && TOOLS[call.tool].grant,
    };
    const path = `/api/v1/approvals/${approvalId}/decisions`;
    const expected = [CLOSED, by === ON_CALL ? FORBIDDEN : EDIT_BLOCKED];
    // Whoever is on call tries from the start, and goes on until one try was sent well after the escalation.
    for (let turn = node; (cast.refusedAtMs ?? 0) < cast.sentAtMs + this.escalateMs + ASK_AGAIN_MS; turn++) {
      const sentAtMs = Date.now();
      const { status, body } = await this.clientOf(by).send<{ call_code?: string }>(path, decision, {
        node: turn,
        expected,
      });
      const code = body.call_code ?? body.code ?? '';
      const mayPass = UNREAD.includes(code) && sentAtMs < cast.sentAtMs + GIVE_UP_MS;
      cast.acknowledged = status === 200;
      if (status === FORBIDDEN) cast.refusedAtMs = sentAtMs;
      else if (status === 200 || (status === CLOSED && !UNREAD.includes(code))) return;
      else if (!mayPass) throw new Error(`${path} answered ${status} ${code}`);
      await sleep(ASK_AGAIN_MS);
    }
  }

  private read(approvalId: string, node: number): Promise<Approval> {
    return this.clientOf(DESK[0] as string).get(`/approvals/${approvalId}`, { node });
  }

  private clientOf(email: string): Client {
    return this.clients.get(email) as Client;
  }
}
