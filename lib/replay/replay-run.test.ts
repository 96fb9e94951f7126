import fc from 'fast-check';
import { expect, test } from 'vitest';
import { moves, play } from '@/e2e/support/moves';
import { simulate } from '@/e2e/support/simulation';
import { replayRun } from './replay-run';

test('any run replays identically, through changes of configuration and of roles', () => {
  const replays = fc.property(moves, (sequence) => {
    const report = replayRun(play(sequence).recording());
    expect(report.first_difference).toBeUndefined();
    expect(report.identical).toBe(true);
    for (const { recorded, replayed } of report.decisions) expect(replayed).toBe(recorded);
  });
  fc.assert(replays, { seed: 4, numRuns: 150 });
});

/** A read, then a payment of 2, which needs two people and gets them. */
function approvedPayment() {
  const world = simulate();
  const { agent, people } = world;
  world.send({ kind: 'propose', agent, step_id: 'first', tool: 'note', params: {} });
  world.send({ kind: 'propose', agent, step_id: 'second', tool: 'pay', params: { n: 2 } });
  const decision = { kind: 'approve', action_hash: world.steps.get('second').action_hash };
  for (const person of people.slice(0, 2)) world.send({ kind: 'vote', person, step_id: 'second', decision });
  return world.recording();
}

test('a verdict that the configuration of its time would not give is named', () => {
  const recording = approvedPayment();
  const { config, definitions } = recording.configs.get(2);
  recording.configs.set(2, { config: config.replace('params.n >= 2', 'params.n >= 9'), definitions });
  expect(replayRun(recording)).toMatchObject({
    identical: false,
    first_difference: {
      seq: 4,
      step_id: 'second',
      recorded: { approvers_required: 2 },
      replayed: { approvers_required: 1 },
    },
  });
});

test('a grant that too few people voted for is named', () => {
  const recording = approvedPayment();
  recording.events.splice(
    recording.events.findIndex(({ event_type }) => event_type === 'approval_vote'),
    1,
  );
  expect(replayRun(recording).first_difference).toMatchObject({
    step_id: 'second',
    recorded: { event_type: 'approval_granted' },
  });
});

test('an erased blob is reported as missing, and the other calls are still decided', () => {
  const recording = approvedPayment();
  const { params_digest } = recording.events[1].payload;
  recording.blobs.delete(params_digest);
  const report = replayRun(recording);
  expect(report).toMatchObject({
    identical: false,
    missing: [{ step_id: 'first', what: expect.stringContaining(params_digest) }],
  });
  expect([report.first_difference, report.decisions.length]).toEqual([undefined, 3]);
});
