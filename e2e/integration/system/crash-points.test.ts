import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CRASH_POINTS, type CrashPoint, readCrashPoint } from '@/lib/settings/crash-point';
import { casesOf } from '../../chaos/cases';
import { check } from '../../chaos/check';
import { gather } from '../../chaos/gather';
import type { PlannedCall } from '../../chaos/plan-calls';
import { startRig } from '../../chaos/rig';
import { needing } from '../../support/programs';

const PLAIN = { tool: 'plain' };
const HELD = { tool: 'held', votes: ['approve'] };
const RECHECKED = { tool: 'rechecked', votes: ['approve'] };
const CLAIMED = { tool: 'local' };
const LOST = { tool: 'findable', mishaps: ['drop_after'] };
const HARD_TO_FIND = { ...LOST, lookupFails: true };
const MCP = { tool: 'plain', mcp: true };

type Row = [CrashPoint, between: string, script: object, status: string, effects: number];

/** These wait for a lease or a lookup while the others are visited. No later crash can change how they end. */
const SLOW: Row[] = [
  ['after:tool_call', 'the intent and the send', PLAIN, 'unknown', 0],
  ['before:call_outcome', 'the send and the outcome', PLAIN, 'unknown', 1],
  ['after:approval_vote', 'a decision with its intent, and the send', HELD, 'unknown', 0],
  ['before:reconcile_attempted', 'a vain lookup and its commit', HARD_TO_FIND, 'succeeded', 1],
  ['after:reconcile_attempted', 'one lookup and the next', HARD_TO_FIND, 'succeeded', 1],
  ['before:call_reconciled', 'a good lookup and its commit', LOST, 'succeeded', 1],
  ['after:call_reconciled', 'that commit and any answer', LOST, 'succeeded', 1],
];
const TABLE: Row[] = [
  ...SLOW,
  ['before:tool_call', 'the request and the verdict', PLAIN, 'succeeded', 1],
  ['before:approval_vote', 'a vote and its commit', HELD, 'succeeded', 1],
  ['before:call_dispatched', 'a decision and the dispatch', RECHECKED, 'succeeded', 1],
  ['after:call_dispatched', 'a claim and its answer', CLAIMED, 'succeeded', 1],
  ['after:call_outcome', 'the outcome and the answer', PLAIN, 'succeeded', 1],
  ['before:outcome_delivered', 'the outcome and its hand-over', MCP, 'succeeded', 1],
  ['after:outcome_delivered', 'the hand-over and the answer', MCP, 'succeeded', 1],
];

const calls = TABLE.map(
  ([, , script], index) =>
    ({ key: `k${index}`, run: `run-${index}`, amount: 40, mishaps: [], ...script }) as PlannedCall,
);

test('the table visits every crash point, and any other name is refused', () => {
  expect(TABLE.map(([point]) => point).sort()).toEqual([...CRASH_POINTS].sort());
  expect(readCrashPoint({})).toBeUndefined();
  expect(() => readCrashPoint({ TRISLUICE_CRASH_AT: 'lunch' })).toThrow('TRISLUICE_CRASH_AT must be one of');
});

needing(describe, 'PostgreSQL')('a node that is killed, and started again,', () => {
  let rig, evidence, deaths;

  // Each start is both the restart after one crash and the victim of the next.
  beforeAll(async () => {
    // A claim's lease has to outlast a restart, on a busy machine too.
    rig = await startRig(calls, { store: 'postgres', nodes: 1, timeoutMs: 25_000 });
    const [node] = rig.nodes;
    await node.kill();
    const played = [];
    for (const [index, [point]] of TABLE.entries()) {
      const call = calls[index];
      await node.start({ TRISLUICE_CRASH_AT: point, TRISLUICE_CRASH_IN_RUN: call.run });
      if (index > SLOW.length) await played.at(-1);
      played.push(rig.agent.play(call, 0).then((seen) => seen && rig.agent.follow(call, seen, 0)));
      await node.ended;
    }
    deaths = node.deaths.splice(0);
    await node.start();
    await Promise.all(played);
    evidence = await gather(rig, true);
  }, 300_000);
  afterAll(() => rig?.close());

  test.for(
    TABLE.map(([point, between, , status, effects], index) => ({ point, between, status, effects, index })),
  )('at $point, between $between, leaves the call $status', ({ status, effects, index }) => {
    const found = casesOf(evidence)[index];
    expect(deaths[index]).toBe('SIGKILL');
    expect([...found.logged.values()].map((call) => call.status)).toEqual([status]);
    expect(found.effects).toHaveLength(effects);
  });

  test('breaks no promise at any of them', () => {
    expect(Object.values(check(evidence)).flat()).toEqual([]);
  });
});
