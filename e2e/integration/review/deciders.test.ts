import { describe, expect, test } from 'vitest';
import { startDeliveries } from '@/lib/runtime/deliver';
import { Trisluice } from '@/lib/sdk';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { getProgress } from '@/lib/services/review/get-progress';
import { replayStoredRun } from '@/lib/services/runs/replay-run';
import { useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const POLICY = {
  groups: ['dba'],
  escalate: [{ after_minutes: 10, groups: ['oncall'] }],
  on_reject: 'replan',
};
const TWO = { amount: 3_000 };

async function open(approval_policy: object = POLICY) {
  const shop = await shops.open({ pay: { approval_policy } });
  const member = (name, groups = [], roles = ['approver']) =>
    shop.tenant.person(`${name}@example.test`, roles, groups);
  const [dana, dirk, olga] = [
    await member('dana', ['dba']),
    await member('dirk', ['dba']),
    await member('olga', ['oncall']),
  ];
  const inMinutes = (minutes) => new Date(shops.node.gate.clock.now() + minutes * 60_000).toISOString();
  let steps = 0;
  return {
    ...shop,
    member,
    dana,
    dirk,
    olga,
    inMinutes,
    pay: (params = { amount: 1 }) => shop.call(`s${++steps}`, 'pay', { ...params, n: steps }),
    away: (person, standIn, more = {}) =>
      person.http.post('/absence', { until: inMinutes(600), stand_in: standIn?.who.email, ...more }),
    inbox: async (person) =>
      (await person.http.get('/approvals?status=pending&mine=true')).body.items.map((one) => one.approval_id),
    say: (person, held, what, body) => person.http.post(`/approvals/${held.approval_id}/${what}`, body),
    request: async (held) => (await shop.auditor.http.get(`/approvals/${held.approval_id}`)).body,
    notices: async () => (await shop.auditor.http.get('/deliveries')).body.items.toReversed(),
    async channel(name, more = {}) {
      const admin = await member('admin', [], ['admin']);
      await admin.http.post('/channels', {
        name,
        kind: 'webhook',
        url: `${shop.target.url}/${name}`,
        ...more,
      });
      return () => shop.target.requests.filter(({ path }) => path === `/${name}`).map(({ body }) => body);
    },
    async expectSound(run = 'r') {
      const { gate } = shops.node;
      expect(await replayStoredRun(gate, shop.auditor.who, run)).toMatchObject({ identical: true });
      expect(await verifyStore(gate, shop.tenant.operator, {})).toMatchObject({ ok: true });
    },
  };
}

const deliver = async () => void (await Promise.all(await startDeliveries(shops.node.gate)));
const why = ({ status, body }) => [status, body.error?.why ?? body.error?.details?.why ?? body.why];

describe('escalation', () => {
  test('the group on call is refused at first, is told after its time, and then decides under that right', async () => {
    const { pay, decide, olga, inbox, channel, read, settled, target, expectSound } = await open();
    const heard = await channel('pager', { groups: ['oncall'] });
    const held = await pay();
    shops.passMinutes(9.9);
    expect([why(await decide(olga, held)), await inbox(olga)]).toEqual([[403, 'not_in_group'], []]);

    shops.passMinutes(0.1);
    await read('s1');
    await deliver();
    expect(heard()).toMatchObject([{ type: 'approval.escalated', data: { escalated_to: ['oncall'] } }]);
    expect(await inbox(olga)).toEqual([held.approval_id]);
    expect((await decide(olga, held, 'approve', { grant: { run: true } })).status).toBe(422);
    expect((await decide(olga, held)).body.decisions).toMatchObject([{ escalated_to: 'oncall' }]);
    expect([
      (await settled('s1')).status,
      target.requests.filter(({ path }) => path === '/pay').length,
    ]).toEqual(['succeeded', 1]);
    await deliver();
    expect(heard()[1]).toMatchObject({
      type: 'approval.closed',
      data: { status: 'approved', by: olga.who.email },
    });
    await expectSound();
  });

  test('it holds with no sweeper, and an edit keeps the groups that were let in', async () => {
    const { pay, decide, olga, dana, settled, expectSound } = await open();
    const held = await pay(TWO);
    shops.passMinutes(11);
    const { body: edited } = await decide(olga, held, 'edit', { params: { amount: 2_500 } });
    expect(edited).toMatchObject({ status: 'pending', groups: ['dba', 'oncall'], escalate: [] });
    await decide(dana, edited);
    expect((await settled('s1')).status).toBe('succeeded');
    await expectSound();
  });

  test('a channel hears that a request expired, and is not called to it', async () => {
    const { pay, channel, read, notices, expectSound } = await open();
    const heard = await channel('team');
    await pay();
    shops.passMinutes(31);
    await read('s1');
    await deliver();
    expect(heard()).toMatchObject([{ type: 'approval.closed', data: { status: 'expired' } }]);
    expect((await notices()).map(({ status }) => status)).toEqual(['skipped', 'sent']);
    await expectSound();
  });

  test('one that could never happen is refused', async () => {
    await expect(open({ ...POLICY, sla_minutes: 10 })).rejects.toThrow('less than sla_minutes');
  });
});

describe('a stand-in', () => {
  test('decides only on the days named, and the record says for whom', async () => {
    const { pay, decide, dana, first, away, inMinutes, inbox, settled, events, expectSound } = await open({
      groups: ['dba'],
    });
    await away(dana, first, { from: inMinutes(5), until: inMinutes(20) });
    const [held, later] = [await pay(), await pay()];
    expect(why(await decide(first, held))).toEqual([403, 'not_in_group']);
    shops.passMinutes(5);
    expect(await inbox(first)).toHaveLength(2);
    expect((await decide(first, held, 'approve', { grant: { run: true } })).status).toBe(422);
    expect((await decide(first, held)).body.decisions).toMatchObject([
      { by: first.who.email, stand_in_for: dana.who.email },
    ]);
    expect((await settled('s1')).status).toBe('succeeded');
    expect((await events()).find(({ event_type }) => event_type === 'approval_vote').payload.right).toEqual({
      stand_in_for: { user_id: dana.who.userId, email: dana.who.email },
    });
    shops.passMinutes(15);
    expect([(await decide(first, later)).status, await inbox(first)]).toEqual([403, []]);
    await expectSound();
  });

  test('never makes two votes of one person or of one right', async () => {
    const { pay, decide, dana, dirk, first, second, away, inbox, settled, expectSound } = await open();
    await away(dana, first);
    await away(dirk, first);
    const held = await pay(TWO);
    const [{ stand_in_for }] = (await decide(first, held)).body.decisions;
    const [counted, other] = stand_in_for === dana.who.email ? [dana, dirk] : [dirk, dana];
    expect(why(await decide(first, held))).toEqual([409, 'already_voted']);
    expect(why(await decide(counted, held))).toEqual([409, 'stand_in_voted']);
    await away(counted, second);
    expect(why(await decide(second, held))).toEqual([409, 'lender_voted']);
    expect([await inbox(second), await inbox(counted), await inbox(other)]).toEqual([
      [],
      [],
      [held.approval_id],
    ]);
    await away(counted, first);
    await decide(other, held);
    expect((await settled('s1')).status).toBe('succeeded');

    const next = await pay(TWO);
    await away(dirk, undefined);
    await decide(dana, next);
    expect(why(await decide(first, next))).toEqual([409, 'lender_voted']);
    await expectSound();
  });

  test('decides neither their own agent’s call nor that of the person away', async () => {
    const { tenant, decide, dana, first, away, inbox } = await open();
    await away(dana, first);
    for (const [owner, refusal] of [
      [first, 'owns_the_key'],
      [dana, 'not_in_group'],
    ]) {
      const { http } = await tenant.agent('shop', `of-${refusal}`, owner.who.email);
      await http.post('/runs', { run_id: refusal });
      const { body: held } = await http.post(`/runs/${refusal}/calls`, {
        step_id: 's',
        tool: 'pay',
        params: { amount: 1 },
      });
      expect([why(await decide(first, held)), await inbox(first)]).toEqual([[403, refusal], []]);
    }
  });

  test('cannot pass the right on, and must be another approver', async () => {
    const { pay, decide, dana, first, second, auditor, away } = await open();
    await away(dana, first);
    await away(first, second);
    expect((await decide(second, await pay())).status).toBe(403);
    expect([(await away(dana, auditor)).status, (await away(dana, dana)).status]).toEqual([400, 400]);
  });

  test('loses a vote that has not taken effect when the absence is ended', async () => {
    const { pay, decide, dana, dirk, first, away, settled, target, expectSound } = await open();
    await away(dana, first);
    const held = await pay(TWO);
    await decide(first, held);
    await dana.http.delete('/absence');
    await decide(dirk, held);
    expect([await settled('s1'), target.requests]).toMatchObject([
      { status: 'stale', code: 'approver_ineligible' },
      [],
    ]);
    await expectSound();
  });
});

test('a comment mentions a colleague, who finds the request in their inbox until they answer; the agent sees none of it', async () => {
  const { pay, say, dana, olga, first, away, inbox, read, channel, decide, request, expectSound } =
    await open();
  const heard = await channel('pager', { groups: ['oncall'] });
  await away(olga, first);
  const held = await pay();
  const text = '@olga, is this the outage? Mail ops@dirk or @nobody.';
  await say(dana, held, 'comments', { text });
  await say(dana, held, 'comments', { text });
  await say(dana, held, 'looking', { looking: true });
  expect(await request(held)).toMatchObject({
    comments: [{ by: dana.who.email, text, mentions: [olga.who.email] }],
    looking: [{ by: dana.who.email }],
  });
  await deliver();
  expect(heard()).toMatchObject([
    { type: 'approval.mentioned', data: { mentioned: [olga.who.email, first.who.email] } },
  ]);
  expect(JSON.stringify([heard(), await read('s1')])).not.toContain('outage');
  expect(await inbox(olga)).toEqual([held.approval_id]);
  await say(olga, held, 'comments', { text: 'Yes.' });
  expect(await inbox(olga)).toEqual([]);

  const { body: edited } = await decide(dana, held, 'edit', { params: { amount: 2 } });
  const { discussion } = await getProgress(shops.node.gate, olga.who, edited.approval_id);
  expect([discussion.comments.length, (await request(held)).looking]).toEqual([2, []]);
  await expectSound();
});

describe('a question to the agent', () => {
  test('ends the wait of an agent that asks for questions, once, and never that of one which does not', async () => {
    const { pay, say, dana, first, agent, decide, request, expectSound } = await open();
    const held = await pay();
    const wait = async (query) => (await agent.http.get(`/runs/r/calls/s1?${query}`)).body;
    const [older, newer] = [wait('wait=30'), wait('wait=30&questions=true')];
    expect((await say(first, held, 'questions', { text: 'Why?' })).status).toBe(403);
    await say(dana, held, 'questions', { text: 'Why?' });
    const { status, question } = await newer;
    expect([status, question]).toMatchObject(['pending', { text: 'Why?', by: dana.who.email }]);

    const again = wait('wait=30&questions=true');
    for (const text of ['It is due.', 'Second thoughts.'])
      await agent.http.post('/runs/r/calls/s1/reply', { question_id: question.question_id, text });
    expect(await request(held)).toMatchObject({
      status: 'pending',
      questions: [{ text: 'Why?', reply: 'It is due.' }],
    });
    await decide(dana, held);
    expect([(await older).status, (await again).status]).toEqual(['succeeded', 'succeeded']);
    await expectSound();
  });

  test('is answered by the SDK’s onQuestion, while the call goes on waiting', async () => {
    const { agent, dana, say, pending, request, decide } = await open();
    const run = await new Trisluice({ url: shops.node.url, key: agent.key }).openRun({ run_id: 'sdk' });
    run.onQuestion = ({ text }, { tool }) => `${tool}: ${text} Because.`;
    const call = run.call('pay', { amount: 1 });
    await expect.poll(pending).toHaveLength(1);
    const [held] = await pending();
    await say(dana, held, 'questions', { text: 'Why?' });
    await expect.poll(() => request(held)).toMatchObject({ questions: [{ reply: 'pay: Why? Because.' }] });
    await decide(dana, held);
    expect((await call).status).toBe('succeeded');
  });

  test('reaches a model over MCP, which answers in wait_for_approval', async () => {
    const { agent, dana, say, pending, request, decide } = await open();
    async function mcp(name, args) {
      const response = await fetch(`${shops.node.url}/api/mcp`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${agent.key}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name, arguments: args },
        }),
      });
      return response.text();
    }
    const first = mcp('pay', { amount: 1 });
    await expect.poll(pending, { timeout: 15_000 }).toHaveLength(1);
    const [held] = await pending();
    await say(dana, held, 'questions', { text: 'For which invoice?' });
    expect(await first).toMatch(/pending, not executed.*asks you.*For which invoice\?.*wait_for_approval/);
    const second = mcp('wait_for_approval', { approval_id: held.approval_id, answer: 'Number 7.' });
    await expect.poll(() => request(held)).toMatchObject({ questions: [{ reply: 'Number 7.' }] });
    await decide(dana, held);
    expect(await second).toContain('"status":"succeeded"');
  });

  test('turns a coding agent’s use back, and the same call again carries the answer and takes up the request', async () => {
    const { agent, first, say, pending, request, decide, expectSound } = await open();
    const hook = async (what, input, more = {}, wait = 0) =>
      (
        await agent.http.post(`/hooks/claude-code/${what}?wait=${wait}`, {
          input: { session_id: 'c', ...input },
          ...more,
        })
      ).body;
    const use = (tool_use_id, more?, wait?) =>
      hook(
        'use',
        { hook_event_name: 'PreToolUse', tool_use_id, tool_name: 'local_held', tool_input: { n: 1 } },
        more,
        wait,
      );
    expect(await use('u1', { account: {} })).toEqual({ waiting: true });
    const [held] = await pending();
    const waiting = use('u1', {}, 30);
    await say(first, held, 'questions', { text: 'Why?' });
    expect((await waiting).output.hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('asks you: "Why?"'),
    });

    expect(await use('u2')).toEqual({ wants_account: true });
    expect(await use('u2', { account: { reason: 'The build needs it.' } })).toEqual({ waiting: true });
    expect(await pending()).toMatchObject([
      { approval_id: held.approval_id, questions: [{ reply: 'The build needs it.' }] },
    ]);
    await decide(first, held);
    expect((await use('u2', {}, 30)).output.hookSpecificOutput.permissionDecision).toBe('allow');
    await hook('event', { hook_event_name: 'PostToolUseFailure', tool_use_id: 'u1', error: 'denied' });
    await hook('event', { hook_event_name: 'PostToolUse', tool_use_id: 'u2', tool_response: 'ok' });
    expect((await request(held)).call_status).toBe('succeeded');
    await expectSound(held.run_id);
  });
});
