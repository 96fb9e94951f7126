import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { startDeliveries } from '@/lib/runtime/deliver';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { setChannel } from '@/lib/services/watch/set-channel';
import { useShop } from '../../support/shop';

const gate = useShop({ dueWork: false });
const SECRET = 'signing-secret-5521';
const HOSTILE = '<!channel> <at user_id="all">@all</at> [pay](https://evil.example) 4111-1111';
/** A request that has expired is no longer announced. */
const PATIENT = { pay: { approval_policy: { sla_minutes: 10_000 } } };
const hmac = (key, message) => createHmac('sha256', key).update(message).digest('base64');

async function open(channel, changes = {}) {
  const shop = await gate.open(changes);
  const admin = (await shop.tenant.person('admin@example.test', ['admin'])).http;
  const url = `${shop.target.url}/hook?access_token=token-in-the-address`;
  const set = (more) => admin.post('/channels', { name: 'team', url, ...channel, ...more });
  const { body: made } = await set();
  // From here the clock moves only when the test says, and other tests' channels have nothing to send.
  let now = gate.node.gate.clock.now();
  Object.assign(gate.node.gate.clock, { now: () => now, onDatabase: () => new Date('2100-01-01') });
  onTestFinished(() => admin.delete('/channels/team'));
  let asked = 0;
  return {
    ...shop,
    admin,
    set,
    made,
    posts: () => shop.target.requests.filter(({ path }) => path === '/hook'),
    ask: (tool = 'pay') =>
      shop.call(`s${++asked}`, tool, { amount: asked, note: HOSTILE }, { reason: HOSTILE }),
    deliveries: async () => (await admin.get('/deliveries')).body.items,
    async deliver(afterMs = 0) {
      now += afterMs;
      await Promise.all(await startDeliveries(gate.node.gate));
    },
  };
}

/** As each service documents them. `perMinute` is its limit. */
const SERVICES = {
  slack: {
    perMinute: 60,
    ok: 'ok',
    shape: { text: expect.any(String), blocks: expect.any(Array) },
    signed: () => true,
  },
  feishu: {
    perMinute: 100,
    ok: { code: 0 },
    shape: { msg_type: 'post', content: expect.any(Object) },
    signed: ({ body }) =>
      body.sign === hmac(`${body.timestamp}\n${SECRET}`, '') &&
      Math.abs(body.timestamp - Date.now() / 1000) < 3_600,
  },
  dingtalk: {
    perMinute: 20,
    ok: { errcode: 0 },
    shape: { msgtype: 'markdown', markdown: { title: expect.any(String), text: expect.any(String) } },
    signed: ({ query }) =>
      query.sign === hmac(SECRET, `${query.timestamp}\n${SECRET}`) &&
      Math.abs(query.timestamp - Date.now()) < 3_600_000,
  },
  wecom: {
    perMinute: 20,
    ok: { errcode: 0 },
    shape: { msgtype: 'markdown', markdown: { content: expect.any(String) } },
    signed: () => true,
  },
};

test.each(Object.entries(SERVICES))(
  '%s gets a signed link to the card, and a burst as one digest within its limit',
  async (kind, service) => {
    const { ask, deliver, posts, target, deliveries } = await open({
      kind,
      secret: SECRET,
      locale: kind === 'wecom' ? 'zh' : 'en',
    });
    target.on('/hook', () => service.ok);
    const held = await ask();
    await deliver();
    expect(posts()[0].text).toContain(held.approval_url);

    for (let n = 0; n < 30; n++) await ask();
    await deliver(60_000 / service.perMinute - 1);
    expect(posts()).toHaveLength(1);
    await deliver(200);
    await deliver(60_000);
    expect(posts()).toHaveLength(2);
    expect(posts()[1].text).toMatch(/And 22 more|另有 22 条/);
    for (const post of posts()) {
      expect([post.body, service.signed(post), post.query.access_token]).toMatchObject([
        service.shape,
        true,
        'token-in-the-address',
      ]);
      expect(Buffer.byteLength(post.text)).toBeLessThan(4_096);
      expect(post.text).not.toMatch(/channel>|@all|evil|\b4111\b/);
    }
    expect(new Set((await deliveries()).map(({ status }) => status))).toEqual(new Set(['sent']));
  },
);

test.each([
  ['feishu', { code: 19021, msg: 'sign match fail' }, 'Error 19021: sign match fail'],
  [
    'dingtalk',
    { errcode: 310000, errmsg: 'bad token-in-the-address' },
    expect.stringMatching(/^Error 310000: bad (?!token-in)/),
  ],
  ['wecom', { ok: true }, 'The answer is not this service’s.'],
])(
  'case 19: when %s answers HTTP 200 with an error, the admin sees a failed delivery',
  async (kind, answer, error) => {
    const { ask, deliver, target, admin } = await open({ kind });
    target.on('/hook', () => answer);
    await ask();
    await deliver();
    expect((await admin.get('/deliveries?status=failed')).body.items).toMatchObject([{ attempts: 1, error }]);
    expect((await admin.get('/channels')).body.items).toMatchObject([{ failing: true, undelivered: 1 }]);
  },
);

test('a webhook that is down delays no approval and loses nothing that still matters, and each retry is signed anew under one id', async () => {
  const { ask, deliver, posts, target, made, decide, first, settled, deliveries, admin } = await open({
    kind: 'webhook',
  });
  let fail;
  target.on(
    '/hook',
    (_, response) => new Promise((resolve) => (fail = () => resolve(response.writeHead(503).end()))),
  );
  const held = await ask();
  const hanging = deliver();
  await expect.poll(posts).toHaveLength(1);
  await decide(first, await ask());
  expect((await settled('s2')).status).toBe('succeeded');
  fail();
  await hanging;
  await deliver(4_000);
  expect([posts().length, (await deliveries()).map(({ error }) => error).sort()]).toEqual([
    1,
    ['HTTP 503', undefined, undefined],
  ]);

  target.on('/hook', () => ({}));
  await deliver(1_000);
  const events = posts().map(({ text, headers }) => ({
    id: headers['webhook-id'],
    ...new Webhook(made.secret).verify(text, headers),
  }));
  expect(events[0]).toMatchObject({
    type: 'approval.requested',
    data: { tool: 'pay', risk_level: 'high', url: held.approval_url },
  });
  expect([events.length, events[1].type, events[2]]).toEqual([3, 'approval.closed', events[0]]);
  expect(
    JSON.stringify([
      (await gate.node.gate.db.pool.query('SELECT * FROM channels')).rows,
      (await admin.get('/audit/administration')).body,
    ]),
  ).not.toMatch(/whsec_|token-in/);
});

test.each([400, 500])('a message that a webhook refuses with %i waits alone', async (status) => {
  const { ask, deliver, posts, target } = await open({ kind: 'webhook' });
  target.on('/hook', ({ body }, response) =>
    body.data.tool === 'wipe' ? response.writeHead(status).end() : {},
  );
  const tools = () => posts().map(({ body }) => body.data.tool);
  await ask('wipe');
  await deliver();
  for (const tool of ['wipe', 'pay']) await ask(tool);
  await deliver();
  expect(tools().sort()).toEqual(['pay', 'wipe', 'wipe']);
  await deliver(4_999);
  expect(tools()).toHaveLength(3);
  await deliver(1);
  expect(tools().slice(3)).toEqual(['wipe', 'wipe']);
});

test.each([
  ['webhook', 429, () => '120', 120_000],
  ['slack', 503, (now) => new Date(now + 120_999).toUTCString(), 120_000],
  ['webhook', 400, () => '999999999999', 86_400_000],
  ['webhook', 429, () => 'soon', 5_000],
])('a %s that answers %i is left alone for as long as it asks', async (kind, status, asking, ms) => {
  const { ask, deliver, posts, target } = await open({ kind }, PATIENT);
  const headers = { 'retry-after': asking(gate.node.gate.clock.now()) };
  target.on('/hook', (_, response) => response.writeHead(status, headers).end());
  await ask();
  await deliver();
  await ask();
  await deliver(ms - 1);
  expect(posts()).toHaveLength(1);
  await deliver(1_000);
  expect(posts()).toHaveLength(2);
});

test('an address that is gone gets nothing more, and a new one gets what was kept', async () => {
  const { ask, deliver, posts, target, admin, set } = await open({ kind: 'webhook' });
  target.on('/hook', (_, response) => response.writeHead(410).end());
  await ask();
  await deliver();
  await ask();
  await deliver(30 * 86_400_000);
  const listed = async () => (await admin.get('/channels')).body.items;
  expect([posts().length, await listed()]).toMatchObject([
    1,
    [{ gone: true, failing: true, undelivered: 2 }],
  ]);
  await set({ url: `${target.url}/new` });
  await deliver();
  expect(await listed()).toMatchObject([{ gone: false, failing: false, undelivered: 0 }]);
});

/** `refusals` has the reply code for each address that it does not take. */
async function startMailServer(refusals = {}) {
  const mails = [];
  const onData = async (stream, { envelope }, done) => {
    mails.push({
      to: envelope.rcptTo.map(({ address }) => address),
      text: (await text(stream)).replaceAll('=\r\n', ''),
    });
    done();
  };
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onData,
    onRcptTo: ({ address }, _, done) =>
      done(refusals[address] && Object.assign(new Error('Not taken'), { responseCode: refusals[address] })),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { mails, host: `127.0.0.1:${server.server.address().port}` };
}

test('mail reaches a real SMTP server', async () => {
  const { mails, host } = await startMailServer();
  const { ask, deliver, set, admin } = await open({
    kind: 'email',
    url: `smtp://${host}`,
    from: 'gate@example.test',
    to: ['a@example.test', 'b@example.test'],
  });
  const held = await ask();
  await deliver();
  expect(mails).toEqual([
    { to: ['a@example.test', 'b@example.test'], text: expect.stringContaining(held.approval_url) },
  ]);
  expect(mails[0].text).toMatch(/^Subject: \[Trisluice .*High risk/m);

  await set({ url: `smtp://gate:a-long-password@${host}` });
  await deliver(10_000);
  expect([(await admin.post('/channels/team/test')).body.error, mails.length]).toEqual([
    expect.stringContaining('STARTTLS'),
    1,
  ]);
});

test('a mail channel’s recipients can be changed without its server’s address, and a secret is never kept for a new one', async () => {
  const { mails, host } = await startMailServer();
  const mail = { kind: 'email', url: `smtp://${host}`, from: 'gate@example.test', to: ['a@example.test'] };
  const { set, admin, target } = await open(mail);
  await set({ url: undefined, from: undefined, to: ['b@example.test'] });
  await admin.post('/channels/team/test');
  expect(mails).toMatchObject([{ to: ['b@example.test'] }]);
  expect((await admin.get('/channels')).body.items).toMatchObject([
    { from: mail.from, to: ['b@example.test'] },
  ]);

  const app = { kind: 'slack_app', from: undefined, to: undefined, app: 'xapp-1', chat: 'C1' };
  await set({ ...app, url: `${target.url}/one`, secret: SECRET });
  expect((await set({ ...app, url: `${target.url}/another` })).status).toBe(400);
});

test('mail that is refused for some is not called delivered, and goes again only to those who were put off', async () => {
  const [good, busy, gone] = ['good', 'busy', 'gone'].map((name) => `${name}@example.test`);
  const refusals = { [busy]: 451, [gone]: 550 };
  const { mails, host } = await startMailServer(refusals);
  const mail = { kind: 'email', url: `smtp://${host}`, from: 'gate@example.test' };
  const { ask, deliver, deliveries, admin, set } = await open({ ...mail, to: [good, busy, gone] }, PATIENT);
  await ask();
  await deliver();
  expect((await admin.get('/deliveries?status=failed')).body.items).toMatchObject([
    { status: 'partial', deferred: [busy], refused: [gone], error: expect.stringContaining(`${gone}: 550`) },
  ]);
  expect((await admin.get('/channels')).body.items).toMatchObject([{ failing: true, undelivered: 1 }]);

  await deliver(10_000);
  refusals[busy] = undefined;
  for (let turn = 0; turn < 2; turn++) await deliver(3_600_000);
  expect(mails.map(({ to }) => to)).toEqual([[good], [busy]]);
  expect(await deliveries()).toMatchObject([{ status: 'partial', deferred: [], refused: [gone] }]);

  refusals[busy] = 451;
  await ask();
  await deliver(10_000);
  await set({ to: [good] });
  refusals[busy] = undefined;
  await deliver(3_600_000);
  expect(mails.slice(2).map(({ to }) => to)).toEqual([[good]]);
});

test('adding a channel under a used name changes nothing, and editing a removed one does not bring it back', async () => {
  const { admin, tenant, target } = await open({ kind: 'slack' });
  const before = (await admin.get('/channels')).body;
  const save = (name, intent) =>
    setChannel(gate.node.gate, tenant.operator, { name, kind: 'webhook', url: target.url }, intent);
  await expect(save('team', 'add')).rejects.toMatchObject({ code: 'already_exists' });
  await expect(save('removed', 'change')).rejects.toMatchObject({ code: 'not_found' });
  expect((await admin.get('/channels')).body).toEqual(before);
});

test('an edit that keeps a channel’s address keeps its failures, and sets or keeps the private-address tick', async () => {
  const { set, admin, target, deliver, ask } = await open({ kind: 'slack' });
  const listed = async () => (await admin.get('/channels')).body.items[0];
  await set({ url: target.url.replace('127.0.0.1', 'localhost') });
  await ask();
  await deliver();
  await set({ url: undefined, allow_private: true });
  await set({ url: undefined, locale: 'zh' });
  expect(await listed()).toMatchObject({ allow_private: true, failing: true });
  await deliver(2_000);
  expect(target.requests).toHaveLength(1);

  await set({ url: undefined, allow_private: false });
  await ask();
  await deliver(60_000);
  expect([(await listed()).allow_private, target.requests.length]).toEqual([false, 1]);
});

test('a notice goes to the channels of its group and risk, and is written with its request or not at all', async () => {
  const { ask, set, deliveries, admin, auditor, agent } = await open(
    { kind: 'slack' },
    { wipe: { risk_level: 'critical', approval_policy: { groups: ['dba'] } } },
  );
  const others = {
    dba: { groups: ['dba'] },
    critical: { risk_levels: ['critical'] },
    alerts: { topics: ['alerts'] },
  };
  for (const [name, routing] of Object.entries(others)) await set({ name, ...routing });
  await ask('pay');
  await ask('wipe');
  await agent.http.post('/runs/r/questions', { step_id: 'q', question: HOSTILE });
  const routes = async () =>
    (await deliveries()).map(({ notice, channel }) => `${notice.tool ?? 'question'} ${channel}`).sort();
  const expected = [
    'pay team',
    'question critical',
    'question team',
    'wipe critical',
    'wipe dba',
    'wipe team',
  ];
  expect(await routes()).toEqual(expected);

  const { pool } = gate.node.gate.db;
  await pool.query('ALTER TABLE deliveries ADD CONSTRAINT jammed CHECK (false) NOT VALID');
  gate.node.gate.logger.level = 'silent';
  expect((await ask('pay')).status).toBe(500);
  await pool.query('ALTER TABLE deliveries DROP CONSTRAINT jammed');
  expect((await auditor.http.get('/approvals')).body.items).toHaveLength(2);
  for (const name of Object.keys(others)) await admin.delete(`/channels/${name}`);
  expect((await verifyStore(gate.node.gate, auditor.who)).faults).toEqual([]);
});

test('a name that leads to a private address is reached only if that is said', async () => {
  const { set, admin, target, deliver } = await open({ kind: 'slack' });
  const url = target.url.replace('127.0.0.1', 'localhost');
  await set({ url });
  expect((await admin.post('/channels/team/test')).body).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('private address'),
  });
  expect(target.requests).toEqual([]);
  await set({ url, allow_private: true });
  await deliver(2_000);
  expect(target.requests).toHaveLength(1);
});
