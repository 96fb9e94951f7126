import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { messageOf } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import type { Call } from '@/lib/core/wire';
import type { Approvers } from './approvers';
import type { Client } from './client';
import type { Database } from './database';
import type { Journal } from './evidence';
import type { PlannedCall } from './plan-calls';
import { GRANT_MS, paramsOf, TIMEOUT_MS, TOOLS } from './tools';

const WAIT_SECONDS = 1;
const FOLLOW_MS = 60_000;

const isUnderWay = ({ status }: Call) => ['pending', 'approved', 'executing'].includes(status);

const proposalOf = (call: PlannedCall) => ({
  step_id: call.key,
  tool: call.tool,
  params: paramsOf(call, call.amount),
});

/** Plays planned calls as a careful agent would, and notes all that it is told. */
export class Agent {
  private readonly opened = new Map<string, Promise<unknown>>();
  /** By its key, each call on which a grant is asked for, and the first call like it. */
  private readonly granting = new Map<string, Promise<unknown>>();
  private readonly firstUses = new Map<string, Promise<unknown>>();

  constructor(
    private readonly client: Client,
    private readonly approvers: Approvers,
    private readonly targetUrl: string,
    private readonly journal: Journal,
    private readonly database?: Database,
  ) {}

  /** Resolves once the call needs no more of the agent or the approvers. It may still be on its way. */
  async play(call: PlannedCall, node: number): Promise<Call | undefined> {
    try {
      const playing = call.mcp ? this.overMcp(call, node) : this.overHttp(call, node);
      if (call.like && !this.firstUses.has(call.like.of)) this.firstUses.set(call.like.of, playing);
      if (call.grants) this.granting.set(call.key, playing);
      return await playing;
    } catch (error) {
      this.journal.surprises.push(`${call.key}: ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Reads a call until it is no longer under way. The checker reports one that still is. */
  async follow(call: PlannedCall, seen: Call, node: number): Promise<void> {
    const path = `/runs/${call.run}/calls/${seen.step_id}?wait=5`;
    try {
      for (const until = Date.now() + FOLLOW_MS; isUnderWay(seen) && Date.now() < until;)
        seen = this.note(call, await this.client.get(path, { node }));
    } catch (error) {
      this.journal.surprises.push(`${call.key}: ${messageOf(error)}`);
    }
  }

  open(run: string, node: number, expected?: number[]): Promise<unknown> {
    return this.client.post('/runs', { run_id: run }, { node, expected });
  }

  /** A try whose answer was lost may have ended the run so long ago that it has gone. */
  finish(run: string, node: number): Promise<unknown> {
    return this.client.post(`/runs/${run}/finish`, { status: 'completed' }, { node, expected: [410] });
  }

  /** Asks for a call again from the start, as an agent would that woke up long after. */
  async repeat(call: PlannedCall, node: number): Promise<void> {
    const expected = [404, 409, 410];
    await this.open(call.run, node, expected);
    const path = `/api/v1/runs/${call.run}/calls?wait=${WAIT_SECONDS}`;
    const { status, body } = await this.client.send<Call>(path, proposalOf(call), {
      node: node + 1,
      expected,
    });
    if (status < 400) this.note(call, body);
    this.journal.repeats.push(call.key);
  }

  private async awaitGrant({ of, after }: NonNullable<PlannedCall['like']>, node: number): Promise<void> {
    await this.granting.get(of);
    if (after === 'expiry') await sleep(GRANT_MS);
    if (after === 'revocation') await this.firstUses.get(of)?.then(() => this.approvers.revoke(of, node + 1));
  }

  private async overHttp(call: PlannedCall, node: number): Promise<Call> {
    const { key, run, tool, like } = call;
    if (like) await this.awaitGrant(like, node);
    if (!this.opened.has(run)) this.opened.set(run, this.open(run, node));
    await this.opened.get(run);

    const nodes = call.twice ? [node, node + 1] : [node];
    const path = `/runs/${run}/calls?wait=${call.votes ? 0 : WAIT_SECONDS}`;
    const propose = async (node: number) =>
      this.note(call, await this.client.post(path, proposalOf(call), { node }));
    let [seen] = (await Promise.all(nodes.map(propose))) as [Call];
    if (seen.status === 'pending' && seen.approval_id) {
      if (call.moved) await this.database?.move(key);
      await this.approvers.decide(call, seen.approval_id, node + 1);
      seen = await propose(node);
    }
    if (TOOLS[tool].runByAgent && seen.status === 'approved')
      await Promise.all(nodes.map((node) => this.runLocally(call, seen, node)));
    return seen;
  }

  /** Each of an agent's workers has a claim id of its own, and runs the tool only if told that it holds the call. */
  private async runLocally(call: PlannedCall, { params }: Call, node: number): Promise<void> {
    const path = `/runs/${call.run}/calls/${call.key}`;
    const claim_id = `claim-${node}`;
    const sending = { node, expected: [409] };
    const claim = await this.client.post<Call>(`${path}/claim`, { claim_id, params }, sending);
    if (!claim.claimed) return;
    this.note(call, claim, claim_id);
    const outcome = await request(`${this.targetUrl}/write/${call.tool}`, {
      method: 'POST',
      headers: { 'idempotency-key': claim.operation_id },
      body: JSON.stringify(params),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
      .then(async ({ statusCode, body }) => ({
        status: statusCode === 200 ? 'succeeded' : statusCode < 500 ? 'failed' : 'unknown',
        result: await body.json(),
      }))
      .catch(() => ({ status: 'unknown' }));
    this.note(call, await this.client.post(`${path}/outcome`, { claim_id, ...outcome }, { node: node + 1 }));
  }

  /** The same write goes to two nodes with no step id. Once one has answered, the other is not tried again. */
  private async overMcp(call: PlannedCall, first: number): Promise<Call> {
    const { key, run, tool, amount } = call;
    const params = { name: tool, arguments: paramsOf(call, amount) };
    const message = { jsonrpc: '2.0', id: key, method: 'tools/call', params };
    const headers = {
      accept: 'application/json, text/event-stream',
      'trisluice-run': run,
      prefer: `wait=${WAIT_SECONDS}`,
    };
    const answered = new AbortController();
    const send = async (node: number) => {
      const reply = await this.client.send<Call>('/api/mcp', message, {
        node,
        headers,
        signal: answered.signal,
      });
      answered.abort();
      return this.note(call, reply.body);
    };
    const unlessAborted = (error: Error) => (error.name === 'AbortError' ? undefined : Promise.reject(error));
    const [one, other] = await Promise.all([first, first + 1].map((node) => send(node).catch(unlessAborted)));
    return (one ?? other) as Call;
  }

  private note({ key, tool }: PlannedCall, answer: Call, claimId?: string): Call {
    const { step_id, status, approval_id, operation_id } = answer;
    const result =
      (TOOLS[tool].sql && (answer.result as { rows?: Json[] } | undefined)?.rows?.[0]) || answer.result;
    this.journal.told.push({ key, claimId, step_id, status, approval_id, operation_id, result });
    return answer;
  }
}
