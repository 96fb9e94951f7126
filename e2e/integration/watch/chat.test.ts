import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDeliveries } from '@/lib/runtime/deliver';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { createChatCode, listChatAccounts } from '@/lib/services/people/chat-accounts';
import { replayStoredRun } from '@/lib/services/runs/replay-run';
import { startChatApps } from '@/lib/services/watch/chat/listen';
import { toChatApps } from '@/lib/services/watch/chat/send';
import { startFeishu } from '../../support/chat/feishu';
import { startSlack } from '../../support/chat/slack';
import { startCompanyProxy } from '../../support/company-proxy';
import { useShop } from '../../support/shop';

vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '127.0.0.1', family: 4 }] }));

const shops = useShop();
const HOSTILE = '<!channel> <at id=all></at> [pay](https://evil.example)';
const TOOLS = {
  pay: {
    side_effects: ['Pays {{params.amount}}.'],
    ignore_flags: ['unusual_number', 'repeat'],
    approval_policy: {
      groups: ['dba'],
      escalate: [{ after_minutes: 10, groups: ['oncall'] }],
      on_reject: 'replan',
    },
  },
};
const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 50 });

beforeAll(() => startChatApps(shops.node.gate));

async function open(start, tools: object = TOOLS) {
  const { gate } = shops.node;
  const [chat, shop] = [await start(() => gate.clock.now()), await shops.open(tools)];
  const member = (name, groups, roles = ['approver']) =>
    shop.tenant.person(`${name}@example.test`, roles, groups);
  const [admin, dana, olga] = [
    await member('admin', [], ['admin']),
    await member('dana', ['dba']),
    await member('olga', ['oncall']),
  ];
  const set = (more = {}) =>
    admin.http.post('/channels', { name: 'team', ...chat.channel(), decides: true, ...more });
  onTestFinished(async () => {
    await admin.http.delete('/channels/team');
    chat.service.close();
  });
  const listed = async () => (await admin.http.get('/channels')).body.items[0];
  /** What a person is told of something that they did. */
  async function answerTo(act) {
    const before = chat.told.length;
    await act();
    await soon(() => chat.told.length).toBe(before + 1);
    return chat.told.at(-1);
  }
  const codeOf = async ({ who }) => {
    const [{ service }] = await listChatAccounts(gate, who);
    return (await createChatCode(gate, who, { service })).secret;
  };
  /** Sends what waits, without the pause that a real service needs between messages. */
  async function flush() {
    await soon(async () => {
      await gate.db.prisma.channel.updateMany({
        where: { free_at: { lt: new Date(gate.clock.now() + 2_000) } },
        data: { free_at: new Date(0) },
      });
      await Promise.all(await startDeliveries(gate, toChatApps));
      return (await listed()).undelivered;
    }).toBe(0);
  }
  let steps = 0;
  return {
    ...shop,
    chat,
    admin,
    dana,
    olga,
    member,
    set,
    listed,
    answerTo,
    codeOf,
    flush,
    async connect(more?) {
      expect((await set(more)).status).toBe(200);
      await soon(listed).toMatchObject({ connection: { connected: true } });
    },
    async link(person, account) {
      const code = await codeOf(person);
      expect(await answerTo(() => chat.write(account, code))).toContain(`linked to ${person.who.email}`);
    },
    async ask(params = {}, tool = 'pay') {
      const held = await shop.call(`s${++steps}`, tool, { amount: steps, ...params });
      await flush();
      const message = chat.messages.find(({ links }) => links.includes(held.approval_url));
      return { held, message, asPosted: { ...message } };
    },
    votesOn: async ({ approval_id }) => (await admin.http.get(`/approvals/${approval_id}`)).body.decisions,
    paid: () => shop.target.effects.map(({ body }) => body.amount),
  };
}

describe.each([
  ['Slack', startSlack],
  ['Feishu', startFeishu],
])('%s', (_, start) => {
  test('the one approver is away, the request escalates, and the person on call decides from the message', async () => {
    const { chat, connect, link, ask, dana, olga, answerTo, flush, settled, paid, events, tenant } =
      await open(start);
    await connect();
    await link(olga, 'U_OLGA');
    await dana.http.post('/absence', {
      until: new Date(shops.node.gate.clock.now() + 86_400_000).toISOString(),
    });
    const { message } = await ask({ amount: 70, note: HOSTILE });
    expect(message.text).toContain(
      `• Pays 70.\n• Partly reversible.\nThe agent’s parameters:\n│ amount: 70\n│ note: "${HOSTILE}"`,
    );
    expect(message.interpreted).not.toMatch(/channel>|<at|evil/);
    expect(message.buttons.map(({ label }) => label)).toEqual(['Approve', 'Reject']);
    const early = chat.press('U_OLGA', message);
    expect(await answerTo(early)).toContain('You may not decide');

    shops.passMinutes(10);
    await soon(() => chat.messages[1]?.text).toContain('oncall may decide too');
    await chat.press('U_OLGA', message)();
    expect([(await settled('s1')).status, paid()]).toEqual(['succeeded', [70]]);
    await flush();
    expect([message.text, message.buttons]).toEqual([
      expect.stringContaining('Approved by olga@example.test.'),
      [],
    ]);
    expect((await events()).find(({ event_type }) => event_type === 'approval_vote').payload).toMatchObject({
      right: { escalated_to: 'oncall' },
      person: { signed_in: { by: 'chat', account: expect.stringContaining('U_OLGA') } },
    });
    expect(await replayStoredRun(shops.node.gate, tenant.operator, 'r')).toMatchObject({ identical: true });
    expect(await verifyStore(shops.node.gate, tenant.operator, {})).toMatchObject({ ok: true });
  });

  test('a press decides nothing if it is by an unlinked or removed person, replayed, late, or on an edited request', async () => {
    const {
      chat,
      connect,
      link,
      ask,
      member,
      admin,
      dana,
      answerTo,
      votesOn,
      decide,
      flush,
      paid,
      set,
      read,
    } = await open(start);
    await connect();
    const [dirk, gone] = [await member('dirk', ['dba']), await member('gone', ['dba'])];
    await link(gone, 'U_GONE');
    const { held, message, asPosted } = await ask({ amount: 3_000 });

    const beforeLinking = chat.press('U_DANA', message);
    expect(await answerTo(beforeLinking)).toContain('not linked');
    await link(dana, 'U_DANA');
    expect(await answerTo(beforeLinking)).toContain('too late, or twice');
    const delayed = chat.press('U_DANA', message);
    shops.passMinutes(6);
    expect(await answerTo(delayed)).toContain('too late, or twice');
    expect((await admin.http.delete('/users/gone@example.test')).status).toBe(200);
    expect(await answerTo(chat.press('U_GONE', message))).toContain('not linked');
    await member('gone', ['dba']);
    expect(await answerTo(chat.press('U_GONE', message))).toContain('not linked');
    await set({ url: undefined, decides: false });
    expect(await answerTo(chat.press('U_DANA', message))).toContain('Decide it in the console');
    await set({ url: undefined });
    expect(await votesOn(held)).toEqual([]);

    await chat.press('U_DANA', message)();
    await soon(() => votesOn(held)).toHaveLength(1);
    await flush();
    expect(message.text).toContain('Approved by dana@example.test. It needs 1 more.');
    expect(await answerTo(chat.press('U_DANA', message))).toContain('already been counted');
    const { body: edited } = await decide(dirk, held, 'edit', { params: { amount: 2_500 } });
    expect(await answerTo(chat.press('U_DANA', asPosted))).toContain('no longer open');
    await flush();
    expect([message.text, message.buttons]).toEqual([expect.stringContaining('Edited by dirk'), []]);
    const replacement = chat.messages.at(-1);
    expect(await answerTo(chat.press('U_DANA', { ...asPosted, buttons: replacement.buttons }))).toContain(
      'no longer in use',
    );
    expect([(await votesOn(edited)).length, paid()]).toEqual([1, []]);

    await chat.press('U_DANA', replacement, 1)();
    await soon(() => read('s1')).toMatchObject({ status: 'rejected' });
  });

  test('it connects again when the service ends the connection, and says why it cannot', async () => {
    const { chat, connect, set, listed, admin } = await open(start);
    await connect({ ...chat.channel(`localhost:${chat.service.port}`), allow_private: true });
    const [first] = chat.service.sockets;
    chat.refresh();
    await soon(() => [...chat.service.sockets].map((socket) => socket === first)).toEqual([false]);

    chat.service.socketHost = `127.0.0.1:${chat.service.port}`;
    chat.refresh();
    await soon(listed).toMatchObject({
      connection: { connected: false, error: expect.stringContaining('not its own') },
    });
    await set({ url: undefined, secret: 'a-wrong-secret' });
    expect((await admin.http.post('/channels/team/test')).body.error).toMatch(
      /invalid_auth|app secret invalid/,
    );
  });

  test('its requests and its socket keep to the egress rules, and go through the company’s proxy', async () => {
    const { chat, connect, set, listed } = await open(start);
    await set(chat.channel(`localhost:${chat.service.port}`));
    await soon(listed).toMatchObject({ connection: { error: expect.stringContaining('a private address') } });

    const proxy = await startCompanyProxy({ 'sockets.test:80': chat.service.port });
    onTestFinished(() => [proxy.close(), vi.unstubAllEnvs()]);
    vi.stubEnv('http_proxy', proxy.url)
      .stubEnv('no_proxy', 'none.test')
      .stubEnv('TRISLUICE_PROXY_RESOLVES', 'true');
    chat.service.socketHost = 'sockets.test';
    await connect({ allow_private: true });
    expect(proxy.asked).toEqual(['sockets.test:80']);
  });
});

test('a request that is critical, signed, flagged, sensitive or too long gets only the link, as does any while deciding is off', async () => {
  const tools = {
    wipe: { risk_level: 'critical' },
    local_held: { approval_policy: { passkey: true } },
    note: { risk_level: 'high', sensitive: ['card'] },
  };
  const { set, ask } = await open(startSlack, tools);
  await set();
  const shown = async (params, tool?) => (await ask(params, tool)).message;
  const linkOnly = (...words) => ({
    buttons: [],
    text: expect.stringMatching(new RegExp(words.join('[^]*'))),
  });
  expect(await shown({}, 'wipe')).toMatchObject(linkOnly('critical, so'));
  expect(await shown({}, 'local_held')).toMatchObject(linkOnly('passkey'));
  expect(await shown({ note: 'pay\u202Eevil' })).toMatchObject(linkOnly('⚠', 'U\\+202E', 'second look'));
  expect(await shown({ note: 'word '.repeat(400) })).toMatchObject(linkOnly('…', 'not all of it'));
  const masked = await shown({ card: '4111-1111' }, 'note');
  expect([masked, JSON.stringify(masked)]).toMatchObject([
    linkOnly('sensitive'),
    expect.not.stringContaining('4111'),
  ]);
  await set({ decides: undefined, locale: 'zh' });
  expect(await shown({})).toMatchObject(linkOnly('请在控制台中决定'));
});

test('an erasure takes the parameters out of a request’s message, and posts nothing new', async () => {
  const { chat, connect, ask, flush, admin } = await open(startSlack);
  await connect();
  const { message } = await ask({ to: 'jo@example.test' });
  await admin.http.post('/runs/r/finish', { status: 'cancelled' });
  await flush();
  const posted = chat.messages.length;
  expect(message.text).toContain('jo@example.test');
  await admin.http.post('/erasures', { containing: 'jo@example.test', reason: 'Asked.' });
  await flush();
  expect(message.text).not.toContain('jo@example.test');
  expect([message.text, chat.messages.length]).toEqual([expect.stringContaining('erased'), posted]);
});

test('a code links one account once, and a link counts only at the address for which it was made', async () => {
  const { chat, connect, link, codeOf, answerTo, ask, dana, olga, votesOn } = await open(startSlack);
  await connect();
  const code = await codeOf(dana);
  await answerTo(() => chat.write('U_DANA', code));
  expect(await answerTo(() => chat.write('U_OTHER', code))).toContain('wrong, or has run out');
  expect(await answerTo(async () => chat.write('U_DANA', await codeOf(olga)))).toContain(
    'linked to another person',
  );
  const old = await codeOf(olga);
  shops.passMinutes(10);
  expect(await answerTo(() => chat.write('U_OLGA', old))).toContain('wrong, or has run out');
  await link(olga, 'U_OLGA');

  await connect({ ...chat.channel(`localhost:${chat.service.port}`), allow_private: true });
  const { held, message } = await ask();
  expect([await answerTo(chat.press('U_DANA', message)), await votesOn(held)]).toEqual([
    expect.stringContaining('not linked'),
    [],
  ]);
});

test('a burst goes as one digest, a deleted message is followed by a line, and a rate limit is kept', async () => {
  const { chat, set, call, ask, flush, decide, dana, admin } = await open(startSlack);
  await set();
  const { held } = await ask();
  chat.messages.pop();
  await decide(dana, held, 'reject');
  await flush();
  expect(chat.messages).toMatchObject([{ text: expect.stringContaining('Rejected by dana') }]);

  chat.service.trouble = [429, { ok: false, error: 'ratelimited' }, { 'retry-after': '120' }];
  expect((await admin.http.post('/channels/team/test')).body.error).toBe('HTTP 429');
  chat.service.trouble = undefined;
  for (let n = 0; n < 12; n++) await call(`b${n}`, 'pay', { amount: 100 + n });
  shops.passMinutes(1.5);
  await Promise.all(await startDeliveries(shops.node.gate, toChatApps));
  expect(chat.messages).toHaveLength(1);
  shops.passMinutes(0.6);
  await flush();
  expect(chat.messages.slice(1)).toMatchObject([
    { text: expect.stringContaining('And 5 more'), buttons: [] },
  ]);
});

test('of two nodes one holds the connection, and the other takes over when it stops', async () => {
  const { chat, set, listed, link, ask, dana, settled } = await open(startSlack);
  const other = await shops.node.anotherNode({ dueWork: false });
  other.gate.clock.shift(shops.node.gate.clock.now() - Date.now());
  // A node that cannot read the channel's address leaves it to the others.
  const unable = vi.spyOn(shops.node.gate.vault, 'valueOf').mockReturnValue(undefined);
  await set();
  startChatApps(other.gate);
  await soon(listed).toMatchObject({ connection: { connected: true } });
  unable.mockRestore();
  await set({ url: undefined });
  await link(dana, 'U_DANA');
  const { message } = await ask();
  const [held, ...more] = chat.service.sockets;
  expect(more).toEqual([]);
  await other.close();
  await soon(() => [...chat.service.sockets].map((socket) => socket === held)).toEqual([false]);
  await chat.press('U_DANA', message)();
  expect((await settled('s1')).status).toBe('succeeded');
});
