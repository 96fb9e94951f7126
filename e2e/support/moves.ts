import fc from 'fast-check';
import { simulate } from './simulation';

export const NEVER_PERMITTED = ['broken', 'abroad', 'unlisted', 'no_such_tool'];

const pick = fc.nat(1000);
const amount = fc.integer({ min: 0, max: 4 });
const move = (weight, kind, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), pick, ...fields }),
});
export const moves = fc.array(
  fc.oneof(
    move(14, 'propose', {
      step: fc.nat(24),
      tool: fc.constantFrom(
        'pay',
        'pay',
        'pay',
        'pay',
        'sign',
        'sign',
        'note',
        'local',
        'unlabelled',
        ...NEVER_PERMITTED,
      ),
      n: amount,
    }),
    move(3, 'retry'),
    move(22, 'vote', {
      person: fc.constantFrom(0, 0, 1, 1, 2, 2, 3, 4),
      how: fc.constantFrom(
        'approve',
        'approve',
        'approve',
        'approve',
        'edit',
        'edit',
        'reject',
        'wrong hash',
      ),
      n: amount,
    }),
    move(6, 'claim', { claim: fc.constantFrom('x', 'y'), honest: fc.constantFrom(true, true, true, false) }),
    move(4, 'answer', { status: fc.constantFrom('succeeded', 'failed', 'unknown') }),
    move(3, 'wait', { minutes: fc.constantFrom(1, 1, 4, 5, 10) }),
    move(1, 'rare', {
      what: fc.constantFrom(
        'finish',
        'cancel',
        'cancel',
        'demote',
        'switch',
        'switch',
        'reconfigure',
        'reconfigure',
        'ask_again',
      ),
    }),
  ),
  { minLength: 20, maxLength: 70, size: 'max' },
);

/** Mostly a step that the move applies to, and now and then any. */
function choose(world, n, fits = (_step) => true) {
  const all = [...world.steps.values()];
  const fitting = n % 5 === 0 ? all : all.filter(fits);
  return fitting[Math.floor(n / 5) % fitting.length];
}

/** The command that a move stands for now. A move that changes the world outside the run has none. */
export function commandFor(world, move) {
  const { agent, people } = world;
  const paramsOf = (step) => world.blobs.get(step.params_digest);
  if (move.kind === 'propose')
    return { kind: 'propose', agent, step_id: `s${move.step}`, tool: move.tool, params: { n: move.n } };
  if (move.kind === 'wait') return void (world.now += move.minutes * 60_000);
  if (move.what === 'reconfigure') return world.reconfigure();
  if (move.what === 'switch')
    return void (world.authority.stops =
      world.authority.stops.length > 0 ? [] : [{ scope: 'tool', name: 'pay' }]);
  if (move.what === 'finish') return { kind: 'finish_run', agent, status: 'completed' };
  if (move.what === 'demote')
    return void world.authority.people.set('a', { ...people[0], roles: ['auditor'] });

  const wanted = {
    vote: 'pending',
    claim: 'approved',
    answer: 'executing',
    cancel: 'pending',
    ask_again: 'stale',
  }[move.what ?? move.kind];
  const step = choose(world, move.pick, ({ status }) => !wanted || status === wanted);
  if (!step) return undefined;
  const { step_id } = step;
  if (move.kind === 'retry')
    return { kind: 'propose', agent, step_id, tool: step.tool, params: paramsOf(step) };
  if (move.what === 'cancel') return { kind: 'cancel_call', agent, step_id };
  if (move.what === 'ask_again') return { kind: 'ask_again', person: people[1], step_id };
  if (move.kind === 'claim')
    return {
      kind: 'claim',
      agent,
      step_id,
      claim_id: move.claim,
      params: move.honest ? paramsOf(step) : { n: 99 },
    };
  if (move.kind === 'answer')
    return {
      kind: 'record_answer',
      step_id,
      lease_id: step.dispatch?.lease_id,
      outcome: { status: move.status },
    };
  const decision =
    move.how === 'wrong hash'
      ? { kind: 'approve', action_hash: 'another' }
      : { kind: move.how, action_hash: step.action_hash, params: { n: move.n } };
  return { kind: 'vote', person: people[move.person], step_id, decision };
}

export function play(sequence) {
  const world = simulate();
  for (const move of sequence) {
    const command = commandFor(world, move);
    if (command) world.send(command);
  }
  return world;
}
