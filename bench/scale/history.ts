import assert from 'node:assert/strict';
import { newId } from '@/lib/core/ids';
import type { Agent, Person } from '@/lib/domain/permissions';
import { reportOutcome } from '@/lib/domain/run/commands/outcome';
import { propose } from '@/lib/domain/run/commands/propose';
import { Draft } from '@/lib/domain/run/draft';
import { mergeTallies } from '@/lib/log/tallies';
import { loadBasis } from '@/lib/runtime/basis';
import { commit } from '@/lib/runtime/commit';
import type { Gate } from '@/lib/runtime/gate';
import { sealAll } from '@/lib/runtime/keep-log';
import { LiveFacts } from '@/lib/runtime/live-facts';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { proposeCall } from '@/lib/services/agent/propose-call';
import { decideApproval } from '@/lib/services/review/decide-approval';
import { HELD_ABOVE, TENANT, TOOLS } from '../tenant';
import { payload } from '../workload';

const DAYS = 14;
const WAIT_MS = 5 * 60_000;
export const CALLS_A_RUN = 20;
const RUNS_AT_ONCE = 20;
/** Its start and end, two for a call less the one that is blocked, and the four or five of its request. */
const EVENTS_A_RUN = 2 + 2 * CALLS_A_RUN - 1 + 4;

export interface Pending {
  run_id: string;
  approval_id: string;
  action_hash: string;
  agent: Agent;
}

const pick = <Item>(items: readonly Item[], n: number) => items[n % items.length] as Item;

/** The real core decides them, all in one commit. The first is over the tool's bound, and is blocked. */
export async function addCalls(gate: Gate, agent: Agent, runId: string, from = 0): Promise<void> {
  const ref = { tenantId: TENANT, runId };
  const ids = Array.from({ length: CALLS_A_RUN }, (_, n) => `call-${from + n}`);
  const basis = { ...(await loadBasis(gate, ref, ids)), assumed: {} };
  const facts = new LiveFacts(gate, ref, basis, { targetReads: new Map() });
  facts.now = gate.clock.now();
  const draft = new Draft(runId, basis.run, facts);
  ids.forEach((step_id, n) => {
    const params = n === 0 ? { ...payload(n), amount: 1e9 } : payload(n);
    propose(draft, { agent, step_id, tool: pick(TOOLS, n), params, claim_id: 'claim' });
    const outcome = { status: 'succeeded', resultJson: JSON.stringify(payload(n)) } as const;
    if (n > 0) reportOutcome(draft, { agent, step_id, lease_id: 'claim', outcome });
  });
  assert(await commit(gate, ref, basis, facts, { draft }));
}

async function addRequest(
  gate: Gate,
  agent: Agent,
  n: number,
  { afterCalls }: { afterCalls: boolean },
): Promise<Pending> {
  const { run_id } = await openRun(gate, agent, { run_id: newId('run'), goal: `Settle invoice ${n}` });
  if (afterCalls) await addCalls(gate, agent, run_id);
  const held = {
    step_id: 'held',
    tool: pick(TOOLS, n),
    params: { ...payload(n), amount: HELD_ABOVE + 1 + (n % 1000) },
  };
  const { approval_id, action_hash } = await proposeCall(gate, agent, run_id, held, { seconds: 0 });
  assert(approval_id && action_hash);
  return { run_id, approval_id, action_hash, agent };
}

/** At least `events` events over two weeks, sealed as they grow, and then `pending` requests that still wait. */
export async function writeHistory(
  gate: Gate,
  agents: Agent[],
  person: Person,
  size: { events: number; pending: number },
) {
  const together = (from: number, afterCalls: boolean) =>
    Promise.all(
      Array.from({ length: RUNS_AT_ONCE }, (_, n) =>
        addRequest(gate, pick(agents, from + n), from + n, { afterCalls }),
      ),
    );

  const waves = Math.ceil(size.events / EVENTS_A_RUN / RUNS_AT_ONCE);
  const waveMs = Math.floor((DAYS * 86_400_000) / waves);
  gate.clock.shift(-waves * waveMs);
  let finishedRun = '';
  for (let wave = 0; wave < waves; wave++) {
    const requests = await together(wave * RUNS_AT_ONCE, true);
    gate.clock.shift(WAIT_MS);
    const closing = requests.map(async ({ run_id, approval_id, action_hash, agent }, n) => {
      const vote =
        n % 10 === 0 ? { kind: 'reject', reason: 'The invoice is disputed.' } : { kind: 'approve' };
      await decideApproval(gate, person, approval_id, { ...vote, action_hash });
      await finishRun(gate, agent, (finishedRun = run_id), { status: 'completed' });
    });
    await Promise.all(closing);
    gate.clock.shift(waveMs - WAIT_MS);
    if (wave % 10 === 0) await Promise.all([sealAll(gate), mergeTallies(gate.db)]);
    if (wave === 10) await gate.db.pool.query('ANALYZE');
  }

  const pending: Pending[] = [];
  while (pending.length < size.pending) pending.push(...(await together(pending.length, false)));
  while ((await sealAll(gate)) || (await mergeTallies(gate.db)));
  await gate.db.pool.query('VACUUM ANALYZE');
  return { pending, finishedRun };
}
