import { expect, test } from 'vitest';
import { ON_CALL } from '../../chaos/approvers';
import { check } from '../../chaos/check';
import { overdueRuns } from '../../chaos/check-record';
import { Follower } from '../../chaos/follower';
import { refusalsDuring } from '../../chaos/refusals';

const event = (event_type, payload, ms = 0, step_id = 'k') => ({
  event_type,
  step_id,
  payload,
  ts: new Date(ms).toISOString(),
});
const vote = { approval_id: 'ap', kind: 'approve', person: { email: 'ann' } };

/** One call that was approved, sent and answered, as each party saw it. */
function sound() {
  const lease = { lease_id: 'ls', lease_until: new Date(12_000).toISOString() };
  const log = [
    event('tool_call', { policy_decision: 'require_approval' }),
    event('approval_requested', { approval_id: 'ap' }),
    event('approval_vote', vote),
    event('approval_granted', { approval_id: 'ap' }),
    event('call_dispatched', { operation_id: 'op', ...lease }),
    event('call_outcome', { status: 'succeeded' }),
  ];
  return {
    log,
    calls: [{ key: 'k', run: 'r', tool: 'held', amount: 5, votes: ['approve'], mishaps: [] }],
    writes: [{ key: 'k', amount: 5, operationId: 'op', effect: true, atMs: 200 }],
    told: [
      { key: 'k', step_id: 'k', status: 'pending', approval_id: 'ap' },
      { key: 'k', step_id: 'k', status: 'succeeded', operation_id: 'op', result: { key: 'k', amount: 5 } },
    ],
    votes: [
      {
        key: 'k',
        approvalId: 'ap',
        by: 'ann',
        kind: 'approve',
        amount: 5,
        sentAtMs: 100,
        acknowledged: true,
      },
    ],
    events: new Map([['r', log]]),
    stored: new Map([['r', []]]),
    finished: new Map(),
    removals: [],
    overdue: [],
    feedFaults: [],
    escalateMs: 2_000,
    unknown: new Map(),
    faults: [],
    surprises: [],
  };
}

/** The same call with its answer lost, as people's list shows it. */
function loseAnswer(seen, listed) {
  seen.log[5].payload.status = seen.told[1].status = 'unknown';
  if (listed) seen.unknown.set('op', listed);
}

/** The same call, freed by a grant that was given on another. */
function underGrant(seen, tool = 'for_a_run', ms = 150) {
  const grant = { grant_id: 'gr', use: 1 };
  Object.assign(seen.calls[0], { tool });
  Object.assign(seen.votes[0], { key: 'g', grants: true });
  seen.calls.push({ ...seen.calls[0], key: 'g' });
  seen.log[2].step_id = 'g';
  seen.log[3] = event('approval_granted', { facts: { grant } }, ms);
  seen.log[4].ts = seen.log[3].ts;
  seen.log.push(event('grant_given', grant, 100, 'g'), event('call_stale', {}, 100, 'g'));
  return seen;
}

/** The same call, approved at `ms` by whoever is on call. */
function onCall(seen, ms) {
  seen.votes[0].by = ON_CALL;
  seen.log[2] = event('approval_vote', { ...vote, person: { email: ON_CALL } }, ms);
  return seen;
}

/** The same call, in a run that ended and was removed at `atMs`. */
function removed(seen, atMs = 9_000) {
  seen.finished.set('r', { held: false, sentAtMs: 1_000 });
  seen.removals.push({ run: 'r', type: 'runs_removed', atMs });
  seen.stored.clear();
  return seen;
}

test.each([
  ['that went well', () => undefined],
  ['that a database holds', ({ writes }) => delete writes[0].operationId],
  ['that a grant freed', underGrant],
  ['that was decided after its escalation', (seen) => (onCall(seen, 2_000).votes[0].refusedAtMs = 1_990)],
  ['whose run was removed in its time', removed],
  ['whose resend the target ignored', ({ writes }) => writes.push({ ...writes[0], effect: false })],
  ['that is unknown, and waits for a person', (seen) => loseAnswer(seen, { reconciling: false })],
  ['whose vote counted though its answer was lost', ({ votes }) => (votes[0].acknowledged = false)],
])('a call %s breaks nothing', (_, change) => {
  const seen = sound();
  change(seen);
  expect(Object.values(check(seen)).flat()).toEqual([]);
});

test.each([
  ['repeated', 'took effect 2 times', ({ writes }) => writes.push(writes[0])],
  ['unauthorised', 'no intent to send other', ({ writes }) => (writes[0].operationId = 'other')],
  ['unauthorised', 'dispatched without permission', ({ log }) => log.splice(3, 1)],
  ['unauthorised', 'policy forbids it', ({ calls }) => (calls[0].forbidden = true)],
  ['unauthorised', '5 was sent for 6', ({ calls }) => Object.assign(calls[0], { tool: 'plain', amount: 6 })],
  ['unauthorised', '0 of 1 people', ({ votes }) => (votes[0].sentAtMs = 300)],
  ['unauthorised', 'an amount of 5', ({ votes }) => Object.assign(votes[0], { kind: 'edit', amount: 4 })],
  [
    'unauthorised',
    '1 of 2 people',
    ({ calls, votes }) => ((calls[0].tool = 'critical'), votes.push(votes[0])),
  ],
  ['unauthorised', 'it was rejected', ({ votes }) => votes.push({ ...votes[0], by: 'bob', kind: 'reject' })],
  ['unauthorised', 'decided twice', ({ log }) => log.splice(3, 0, event('call_rejected', {}))],
  ['unauthorised', 'no agent asked', ({ writes }) => writes.push({ ...writes[0], key: 'stray' })],
  [
    'unauthorised',
    'no intent to send a statement',
    ({ writes, log }) => (delete writes[0].operationId, log.splice(4)),
  ],
  ['unauthorised', 'its row had changed', ({ calls }) => (calls[0].moved = true)],
  ['unauthorised', 'nobody had given its grant', (seen) => delete underGrant(seen).votes[0].grants],
  ['unauthorised', 'for at most 4', (seen) => (underGrant(seen).calls[1].amount = 4)],
  [
    'unauthorised',
    'for another run',
    (seen) => (underGrant(seen).events.set('q', seen.log), (seen.calls[1].run = 'q')),
  ],
  ['unauthorised', 'had run out', (seen) => underGrant(seen, 'for_a_while', 3_101)],
  ['unauthorised', 'had been revoked', (seen) => (underGrant(seen).votes[0].revokedAtMs = 110)],
  [
    'unauthorised',
    'already taken use 1',
    (seen) => underGrant(seen).log.push({ ...seen.log[3], step_id: 'g' }),
  ],
  ['unauthorised', 'before it had escalated', (seen) => onCall(seen, 1_999)],
  ['lost', 'its grant is not in the log', ({ votes }) => (votes[0].grants = true)],
  ['lost', 'the revocation', (seen) => (underGrant(seen).votes[0].revokedAtMs = 900)],
  ['lost', 'should have escalated', (seen) => (onCall(seen, 3_000).votes[0].refusedAtMs = 2_500)],
  ['removed', 'had not ended it', (seen) => removed(seen).finished.clear()],
  ['removed', 'legal hold', (seen) => (removed(seen).finished.get('r').held = true)],
  ['removed', 'a call that was unknown', (seen) => loseAnswer(removed(seen))],
  ['removed', 'only 1499 ms after', (seen) => removed(seen, 2_499)],
  ['removed', 'no event says so', ({ stored }) => stored.clear()],
  ['removed', 'lacks an event', ({ log }) => (log[0].hash = 'other')],
  [
    'stuck',
    'has not removed it',
    (seen) => (removed(seen).removals.pop(), (seen.overdue = overdueRuns(seen))),
  ],
  ['feed', 'a gap', ({ feedFaults }) => feedFaults.push('a gap')],
  ['late', '1 ms after its last lease', ({ writes }) => (writes[0].atMs = 12_001)],
  ['lost', 'which is not in the log', ({ log }) => log.splice(0)],
  ['lost', 'told succeeded, and the log says executing', ({ log }) => log.pop()],
  ['lost', 'told approved', ({ log, told }) => (log.splice(3), (told[1].status = 'approved'))],
  ['lost', 'ap is not in the log', ({ log }) => (log[1].payload.approval_id = 'other')],
  ['lost', 'op is not in the log', ({ log }) => (log[4].payload.operation_id = 'other')],
  ['lost', 'mine was granted', ({ told }) => (told[1].claimId = 'mine')],
  ['lost', 'the vote of ann to approve', ({ log }) => log.splice(2, 1)],
  ['untrue', 'succeeded, and it had no effect', ({ writes }) => writes.pop()],
  ['untrue', 'failed, and it took effect', ({ log }) => (log[5].payload.status = 'failed')],
  ['untrue', 'the target never did', ({ told }) => (told[1].result.amount = 6)],
  ['stuck', 'never reached the log', ({ events }) => events.clear()],
  ['stuck', 'still pending', ({ log }) => log.splice(2)],
  ['stuck', 'still approved', ({ log }) => log.splice(4)],
  ['stuck', 'still executing', ({ log }) => log.splice(5)],
  ['stuck', 'not listed for people', (seen) => loseAnswer(seen)],
  ['stuck', 'has not finished', (seen) => loseAnswer(seen, { reconciling: true })],
  [
    'stuck',
    'a lookup would',
    (seen) => (loseAnswer(seen, { reconciling: false }), (seen.calls[0].tool = 'findable')),
  ],
  ['unverified', 'a broken chain', ({ faults }) => faults.push('a broken chain')],
  ['surprises', 'a 500', ({ surprises }) => surprises.push('a 500')],
])('the check "%s" finds: %s', (name, problem, change) => {
  const seen = sound();
  change(seen);
  expect(check(seen)[name]).toContainEqual(expect.stringContaining(problem));
});

test('the follower notices an event that is skipped, and one that comes twice', async () => {
  const items = [1, 2, 4, 4].map((seq) => ({ stream_id: 'run:r', run_id: 'r', seq }));
  const follower = new Follower({ get: async () => ({ items, has_more: false }) });
  await follower.catchUp();
  expect(follower.faults).toEqual(['run:r: event 4 came after event 2', 'run:r: event 4 came after event 4']);
});

test('a 503 is timed from the request or the outage, and any other end within one is counted', () => {
  const tries = [
    { startedMs: 0, endedMs: 50, status: 503 },
    { startedMs: 90, endedMs: 400, status: 503 },
    { startedMs: 500, endedMs: 520, status: 503 },
    { startedMs: 600, endedMs: 700 },
    { startedMs: 900, endedMs: 1_100, status: 200 },
  ];
  expect(refusalsDuring([{ fromMs: 100, toMs: 1_000 }], tries)).toEqual({ waitsMs: [20, 300], others: 1 });
});
