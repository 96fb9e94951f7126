import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandFor, moves, NEVER_PERMITTED } from '@/e2e/support/moves';
import { RUN, simulate } from '@/e2e/support/simulation';
import { foldAll } from './fold';

const FINAL = ['call_rejected', 'call_expired', 'call_cancelled', 'call_edited', 'approval_granted'];

/** What the policy in the simulation asks for, worked out apart from the evaluator. */
function approversFor(tool, { n }, configVersion) {
  const strict = configVersion % 2 === 1;
  if (tool === 'pay') return n > (strict ? 2 : 3) ? Infinity : n >= (strict ? 1 : 2) ? 2 : 1;
  return { note: 0, local: 0, sign: 1, unlabelled: 2 }[tool] ?? Infinity;
}

/** Checks each step's events against the promises, reading the log alone. */
function checkLog({ events, blobs, sends }) {
  const ofStep = (id) => events.filter((event) => event.step_id === id);
  const finished = events.findIndex((event) => event.event_type === 'run_finished');
  for (const call of events.filter((event) => event.event_type === 'tool_call')) {
    const own = ofStep(call.step_id);
    const of = (...types) => own.filter((event) => types.includes(event.event_type));
    const [request] = of('approval_requested');
    const votes = of('approval_vote');
    const dispatches = own.filter(
      (event) => event.event_type === 'call_dispatched' || event.payload.dispatch,
    );

    expect(of('tool_call')).toHaveLength(1);
    expect(of('approval_requested').length).toBeLessThanOrEqual(1);
    expect(dispatches.length).toBeLessThanOrEqual(1);
    expect(sends.filter((send) => send.step_id === call.step_id)).toHaveLength(
      call.payload.executor === 'http' ? dispatches.length : 0,
    );
    if (NEVER_PERMITTED.includes(call.payload.tool))
      expect([own.length, call.payload.policy_decision]).toEqual([1, 'deny']);
    if (call.payload.replaces) {
      const before = ofStep(call.payload.replaces).find((event) => event.event_type === 'approval_requested');
      expect(request.payload.approvers_required).toBeGreaterThanOrEqual(before.payload.approvers_required);
    }

    const voters = votes.map((vote) => vote.payload.person.user_id);
    expect(new Set(voters).size).toBe(voters.length);
    for (const vote of votes) {
      expect(vote.payload.action_hash).toBe(call.payload.action_hash);
      expect(vote.payload.person.roles).toContain('approver');
      expect(vote.payload.person.user_id).not.toBe('owner');
      expect(vote.ts < request.payload.expires_at).toBe(true);
      expect(own.slice(0, own.indexOf(vote)).filter((event) => FINAL.includes(event.event_type))).toEqual([]);
    }
    expect(of('call_rejected', 'call_edited', 'approval_granted').length).toBeLessThanOrEqual(1);

    for (const dispatch of dispatches) {
      const needed = approversFor(
        call.payload.tool,
        blobs.get(call.payload.params_digest),
        dispatch.payload.facts.config_version,
      );
      expect(votes.length).toBeGreaterThanOrEqual(Math.max(needed, request?.payload.approvers_required ?? 0));
      expect(votes.every((vote) => vote.payload.kind === 'approve')).toBe(true);
      expect(
        of('call_rejected', 'call_expired', 'call_cancelled', 'call_edited', 'call_blocked', 'call_stale'),
      ).toEqual([]);
      if (request) expect(dispatch.ts < of('approval_granted')[0].payload.valid_until).toBe(true);
      if (finished >= 0) expect(events.indexOf(dispatch)).toBeLessThan(finished);
    }
  }
}

function checkDecision(world, command, before, { refusal, draft }) {
  const byTime = ({ actor, event_type }) => actor === 'gate' && event_type !== 'call_dispatched';
  if (refusal) expect(draft.events.filter((event) => !byTime(event))).toEqual([]);
  const overdue = world.run.open.filter(({ deadline }) => Date.parse(deadline) <= world.now);
  expect(overdue).toEqual([]);
  if (command.kind !== 'propose') return;

  if (!before) return expect(world.steps.get(command.step_id).tool).toBe(command.tool);
  const same = before.tool === command.tool && world.blobs.get(before.params_digest).n === command.params.n;
  expect(refusal?.code).toBe(same ? undefined : 'step_conflict');
  expect(draft.events.filter((event) => !byTime(event))).toEqual([]);
}

test('random commands never break the promises about permission, approval and repeats', () => {
  const seen = new Set();
  const property = fc.property(moves, (sequence) => {
    const world = simulate();
    for (const move of sequence) {
      const command = commandFor(world, move);
      if (!command) continue;
      const before = world.steps.get(command.step_id);
      const decision = world.send(command);
      checkDecision(world, command, before, decision);
      seen.add(decision.refusal?.code);
    }
    checkLog(world);
    expect(foldAll(RUN, world.events)).toEqual({ run: world.run, steps: world.steps });
    for (const { event_type, payload } of world.events) seen.add(event_type).add(payload.code);
  });
  fc.assert(property, { seed: 20_300_101, numRuns: 300 });

  // The generator is worth something only if it reaches these.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...FINAL,
      ...[
        'call_dispatched',
        'call_held',
        'call_stale',
        'call_blocked',
        'late_answer',
        'run_finished',
        'lease_lost',
        'twin_unknown',
      ],
      ...[
        'approval_too_old',
        'already_rejected',
        'approver_ineligible',
        'more_approvers_needed',
        'rule_error',
      ],
      ...[
        'already_voted',
        'not_eligible',
        'approval_closed',
        'action_mismatch',
        'edit_blocked',
        'step_conflict',
        'already_claimed',
      ],
    ]),
  );
});
