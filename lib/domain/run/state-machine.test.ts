import { describe, expect, test } from 'vitest';
import { simulate } from '@/e2e/support/simulation';

const MINUTE = 60_000;
const step_id = 's';
const params = { n: 1 };
const SERVER_ASKS = {
  kind: 'ask_for_call',
  question_id: 'q',
  question: { question: 'Sure?' },
  timeout_ms: 120 * MINUTE,
};

/** Every command is about the step `s`, and is sent by the agent or by one of the approvers `a`, `b` and `c`. */
function driver() {
  const world = simulate();
  const { agent, authority, send } = world;
  authority.people.set('admin', { ...world.people[0], userId: 'admin', roles: ['admin'] });
  const as = (id) => ({ person: authority.people.get(id), step_id });
  const step = () => world.steps.get(step_id);
  const vote = (id, decision) =>
    send({ kind: 'vote', ...as(id), decision: { action_hash: step().action_hash, ...decision } });
  const answer = (status) =>
    send({
      kind: step().executor === 'agent' ? 'report_outcome' : 'record_answer',
      ...(step().executor === 'agent' && { agent }),
      step_id,
      lease_id: step().dispatch?.lease_id ?? 'none',
      outcome: { status },
    });
  const wait = (minutes) => {
    world.now += minutes * MINUTE;
    return send({ kind: 'tick' });
  };
  return {
    world,
    step,
    vote,
    answer,
    wait,
    propose: (tool, sent = params, id = step_id) =>
      send({ kind: 'propose', agent, step_id: id, tool, params: sent }),
    approve: (id = 'b') => vote(id, { kind: 'approve' }),
    reject: (then) => vote('b', { kind: 'reject', then }),
    edit: (edited = { n: 0 }) => vote('b', { kind: 'edit', params: edited }),
    claim: (claim_id = 'mine', sent = params) =>
      send({ kind: 'claim', agent, step_id, claim_id, params: sent }),
    cancel: () => send({ kind: 'cancel_call', agent, step_id }),
    askAgain: () => send({ kind: 'ask_again', ...as('b') }),
    lift: () => send({ kind: 'lift_rejection', ...as('b') }),
    resolve: (outcome, id = 'admin') => send({ kind: 'resolve', ...as(id), outcome, reason: 'Looked.' }),
    finish: () => send({ kind: 'finish_run', agent, status: 'completed' }),
    ask: (question = { question: 'Which?', choices: ['x', 'y'] }) =>
      send({ kind: 'ask_question', agent, step_id, question, timeout_ms: MINUTE }),
    asSender: (command) => send({ step_id, lease_id: step().dispatch?.lease_id ?? 'none', ...command }),
    say: (kind, id = 'b', text = 'Why?') => send({ kind, ...as(id), text, looking: true }),
    asAgent: (kind, more = {}) => send({ kind, agent, step_id, ...more }),
    reply: (answer) => send({ kind: 'answer_question', ...as('b'), answer }),
  };
}

/** How each state is reached. Its first word is the step's status. */
const STATES = {
  'no step': () => {},
  pending: (d) => d.propose('pay'),
  'pending, with one of two votes': (d) => [d.propose('pay', { n: 2 }), d.approve('a')],
  'pending, its agent asked': (d) => [d.propose('pay'), d.say('ask_agent')],
  'pending, for the agent to run': (d) => d.propose('sign'),
  'approved, for the agent to run': (d) => [d.propose('sign'), d.approve('a')],
  executing: (d) => d.propose('note'),
  'executing, its server asking': (d) => [d.propose('note'), d.asSender(SERVER_ASKS)],
  'executing, in the agent': (d) => [d.propose('local'), d.claim()],
  succeeded: (d) => [d.propose('pay'), d.approve('a'), d.answer('succeeded')],
  failed: (d) => [d.propose('note'), d.answer('failed')],
  unknown: (d) => [d.propose('note'), d.answer('unknown')],
  'unknown, its lease lost': (d) => [d.propose('note'), d.wait(10)],
  blocked: (d) => d.propose('unlisted'),
  rejected: (d) => [d.propose('pay'), d.reject()],
  edited: (d) => [d.propose('pay'), d.edit()],
  expired: (d) => [d.propose('pay'), d.wait(11)],
  cancelled: (d) => [d.propose('pay'), d.cancel()],
  stale: (d) => [d.propose('pay'), d.world.reconfigure(), d.approve('a')],
  'pending, a question': (d) => d.ask(),
  'answered, a question': (d) => [d.ask(), d.reply('x')],
};

const COMMANDS = {
  'an allowed call': (d) => d.propose('note'),
  'a held call': (d) => d.propose('pay'),
  'a call that is not listed': (d) => d.propose('unlisted'),
  'the same call again': (d) => d.propose(d.step().tool, d.world.blobs.get(d.step().params_digest)),
  'the same call as a new step': (d) => d.propose(d.step().tool, params, 'other'),
  'another call under its id': (d) => d.propose('note', { n: 9 }),
  approve: (d) => d.approve(),
  'approve twice': (d) => d.approve('a'),
  'approve as the key’s owner': (d) => d.approve('owner'),
  'approve as an auditor': (d) => d.approve('auditor'),
  'approve another action': (d) => d.vote('b', { kind: 'approve', action_hash: 'other' }),
  reject: (d) => d.reject(),
  'reject and stop the run': (d) => d.reject('terminate'),
  edit: (d) => d.edit(),
  'edit nothing': (d) => d.edit(params),
  'edit out of bounds': (d) => d.edit({ n: 9 }),
  claim: (d) => d.claim(),
  'claim under another id': (d) => d.claim('theirs'),
  'claim other parameters': (d) => d.claim('mine', { n: 9 }),
  cancel: (d) => d.cancel(),
  'answer success': (d) => d.answer('succeeded'),
  'extend the lease': (d) => d.asSender({ kind: 'extend_lease', ms: 5 * MINUTE }),
  'extend another’s lease': (d) => d.asSender({ kind: 'extend_lease', ms: 5 * MINUTE, lease_id: 'other' }),
  'its server asks': (d) => d.asSender(SERVER_ASKS),
  'resolve as applied': (d) => d.resolve('applied'),
  'resolve as not applied': (d) => d.resolve('not_applied'),
  'resolve as an auditor': (d) => d.resolve('applied', 'auditor'),
  'ask again': (d) => d.askAgain(),
  'lift the rejection': (d) => d.lift(),
  'finish the run': (d) => d.finish(),
  'an hour passes': (d) => d.wait(60),
  comment: (d) => d.say('add_comment', 'auditor'),
  'look at it': (d) => d.say('set_looking'),
  'ask the agent': (d) => d.say('ask_agent'),
  'ask the agent something else': (d) => d.say('ask_agent', 'c', 'When?'),
  'ask the agent as the key’s owner': (d) => d.say('ask_agent', 'owner'),
  'the agent takes the question': (d) => d.asAgent('take_question'),
  'the agent answers an unknown question': (d) =>
    d.asAgent('reply_to_approver', { question_id: 'x', text: 'So.' }),
  'a question': (d) => d.ask(),
  'another question under its id': (d) => d.ask({ question: 'Why?' }),
  'reply with a choice': (d) => d.reply('y'),
  'reply with no choice': (d) => d.reply('z'),
};

/** For each state and command: the events that follow, with their codes, or `!` and the refusal. */
const TABLE = {
  'no step': {
    'an allowed call': 'tool_call',
    'a held call': 'tool_call approval_requested',
    'a call that is not listed': 'tool_call:tool_not_allowed',
    'a question': 'question_asked',
    claim: '!step_not_found',
    cancel: '!step_not_found',
    'reply with a choice': '!step_not_found',
    'finish the run': 'run_finished',
  },
  pending: {
    'the same call again': '',
    'another call under its id': '!step_conflict',
    'a question': '!step_conflict',
    approve: 'approval_vote approval_granted call_dispatched',
    'approve as the key’s owner': '!not_eligible',
    'approve as an auditor': '!not_eligible',
    'approve another action': '!action_mismatch',
    reject: 'approval_vote call_rejected:rejected_by_approver',
    'reject and stop the run': 'approval_vote call_rejected:rejected_by_approver run_finished',
    edit: 'approval_vote call_edited tool_call approval_requested approval_vote approval_granted call_dispatched',
    'edit nothing': '!invalid_request',
    'edit out of bounds': '!edit_blocked',
    claim: '!not_claimable',
    cancel: 'call_cancelled:cancelled_by_agent',
    'answer success': '!wrong_state',
    'resolve as applied': '!wrong_state',
    'ask again': '!wrong_state',
    'lift the rejection': '!wrong_state',
    'finish the run': 'call_cancelled:run_ended run_finished',
    'an hour passes': 'call_expired:approval_timeout',
    comment: 'comment_added',
    'look at it': 'looking_changed',
    'ask the agent': 'agent_asked',
    'ask the agent as the key’s owner': '!not_eligible',
    'the agent takes the question': '',
  },
  'pending, its agent asked': {
    'ask the agent': '',
    'ask the agent something else': '!wrong_state',
    'the agent takes the question': 'agent_got_question',
    'the agent answers an unknown question': '!not_found',
    approve: 'approval_vote approval_granted call_dispatched',
    'an hour passes': 'call_expired:approval_timeout',
  },
  'pending, with one of two votes': {
    approve: 'approval_vote approval_granted call_dispatched',
    'approve twice': '!already_voted',
    reject: 'approval_vote call_rejected:rejected_by_approver',
    edit: 'approval_vote call_edited tool_call approval_requested approval_vote',
  },
  'pending, for the agent to run': {
    approve: 'approval_vote approval_granted',
    claim: '!not_claimable',
  },
  'approved, for the agent to run': {
    claim: 'call_dispatched',
    'claim other parameters': '!action_mismatch',
    approve: '!approval_closed',
    cancel: 'call_cancelled:cancelled_by_agent',
    'answer success': '!wrong_state',
    'finish the run': 'call_cancelled:run_ended run_finished',
    'an hour passes': 'call_expired:approval_too_old',
  },
  executing: {
    'the same call again': '',
    'answer success': 'call_outcome',
    approve: '!approval_not_found',
    claim: '!not_claimable',
    cancel: '',
    'resolve as applied': '!wrong_state',
    'finish the run': 'run_finished',
    'an hour passes': 'call_outcome:lease_lost',
    'extend the lease': 'lease_extended',
    'extend another’s lease': '!wrong_state',
    'its server asks': 'question_asked',
  },
  'executing, its server asking': {
    'answer success': 'question_closed call_outcome',
    'finish the run': 'question_closed run_finished',
    'an hour passes': 'question_closed call_outcome:lease_lost',
  },
  'executing, in the agent': {
    claim: '',
    'claim under another id': '!already_claimed',
    'answer success': 'call_outcome',
    'an hour passes': 'call_outcome:lease_lost',
  },
  succeeded: {
    'extend the lease': '!wrong_state',
    'its server asks': '!wrong_state',
    'the same call again': '',
    'the same call as a new step': 'tool_call approval_requested',
    'answer success': '',
    approve: '!approval_closed',
    cancel: '',
    'resolve as not applied': '!wrong_state',
    'an hour passes': '',
  },
  failed: {
    'the same call again': '',
    'the same call as a new step': 'tool_call',
    'answer success': '',
    'resolve as applied': '!wrong_state',
  },
  unknown: {
    'the same call again': '',
    'the same call as a new step': 'tool_call:twin_unknown',
    'resolve as applied': 'call_resolved',
    'resolve as not applied': '!wrong_state',
    'resolve as an auditor': '!forbidden',
    cancel: '',
    'an hour passes': '',
  },
  'unknown, its lease lost': {
    'answer success': 'late_answer',
    'resolve as not applied': 'call_resolved',
  },
  blocked: {
    'the same call again': '',
    approve: '!approval_not_found',
    claim: '',
  },
  rejected: {
    'the same call again': '',
    'the same call as a new step': 'tool_call:already_rejected',
    approve: '!approval_closed',
    'ask again': '!wrong_state',
    'lift the rejection': 'rejection_lifted',
  },
  edited: {
    'the same call again': '',
    approve: '!approval_closed',
    edit: '!approval_closed',
  },
  expired: {
    comment: 'comment_added',
    'look at it': '!approval_closed',
    'ask the agent': '!approval_closed',
    approve: '!approval_closed',
    'the same call as a new step': 'tool_call approval_requested',
    'ask again': '!wrong_state',
  },
  cancelled: {
    approve: '!approval_closed',
    cancel: '',
  },
  stale: {
    approve: '!approval_closed',
    'ask again': 'call_asked_again tool_call approval_requested',
    'answer success': '!wrong_state',
  },
  'pending, a question': {
    'a question': '',
    'another question under its id': '!step_conflict',
    'reply with a choice': 'question_answered',
    'reply with no choice': '!invalid_request',
    'finish the run': 'question_closed run_finished',
    'an hour passes': 'question_closed',
  },
  'answered, a question': {
    'reply with a choice': '!wrong_state',
    'an hour passes': '',
  },
};

function told({ refusal, draft }) {
  const events = draft.events.map(({ event_type, payload }) =>
    payload.code ? `${event_type}:${payload.code}` : event_type,
  );
  return [...events, ...(refusal ? [`!${refusal.code}`] : [])].join(' ');
}

describe.each(Object.keys(STATES))('%s', (state) => {
  test.each(Object.entries(TABLE[state]))('%s gives "%s"', (command, expected) => {
    const d = driver();
    STATES[state](d);
    expect(d.step()?.status ?? 'no').toBe(state.split(/[ ,]/)[0]);
    expect(told(COMMANDS[command](d))).toBe(expected);
  });
});
