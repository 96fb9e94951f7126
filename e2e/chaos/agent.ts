import { request } from 'undici';
import { messageOf } from '@/lib/core/errors';
import type { Call } from '@/lib/core/wire';
import { type Approver, decide } from './approvers';
import type { Client } from './client';
import type { Journal } from './evidence';
import type { PlannedCall } from './plan-calls';
import { TIMEOUT_MS, TOOLS } from './tools';

const WAIT_SECONDS = 1;
const FOLLOW_MS = 60_000;

const isUnderWay = ({ status }: Call) => ['pending', 'approved', 'executing'].includes(status);

/** Plays planned calls as a careful agent would, and notes all that it is told. */
export class Agent {
  private readonly opened = new Map<string, Promise<unknown>>();

  constructor(
    private readonly client: Client,
    private readonly approvers: Approver[],
    private readonly targetUrl: string,
    private readonly journal: Journal,
  ) {}

  /** Resolves once the call needs no more of the agent or the approvers. It may still be on its way. */
  async play(call: PlannedCall, node: number): Promise<Call | undefined> {
    try {
      return await (call.mcp ? this.overMcp(call, node) : this.overHttp(call, node));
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

  private async overHttp(call: PlannedCall, node: number): Promise<Call> {
    const { key, run, tool, amount } = call;
    if (!this.opened.has(run)) this.opened.set(run, this.client.post('/runs', { run_id: run }, { node }));
    await this.opened.get(run);

    const nodes = call.twice ? [node, node + 1] : [node];
    const path = `/runs/${run}/calls?wait=${call.votes ? 0 : WAIT_SECONDS}`;
    const propose = async (node: number) =>
      this.note(
        call,
        await this.client.post(path, { step_id: key, tool, params: { key, amount } }, { node }),
      );
    let [seen] = (await Promise.all(nodes.map(propose))) as [Call];
    if (seen.status === 'pending' && seen.approval_id) {
      await decide(this.approvers, this.journal, call, seen.approval_id, node + 1);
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
    const params = { name: tool, arguments: { key, amount } };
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

  private note({ key }: PlannedCall, answer: Call, claimId?: string): Call {
    const { step_id, status, approval_id, operation_id, result } = answer;
    this.journal.told.push({ key, claimId, step_id, status, approval_id, operation_id, result });
    return answer;
  }
}
