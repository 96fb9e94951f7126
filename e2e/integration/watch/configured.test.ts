import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addressOf, startDeliveries } from '@/lib/runtime/deliver';
import { watchTenant } from '@/lib/services/watch/watch-tenants';
import { shopConfig, useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const SIGNING = `whsec_${Buffer.from('a secret of more than 24 bytes').toString('base64')}`;

async function open() {
  const shop = await shops.open();
  const { tenant, target } = shop;
  const [admin, other] = [
    (await tenant.person('admin@example.test', ['admin'])).http,
    (await tenant.person('other@example.test', ['admin'])).http,
  ];
  const fileWith = (more) => ({ tenant: tenant.id, ...shopConfig(target), ...more });
  return {
    ...shop,
    admin,
    other,
    desk: { name: 'desk', kind: 'slack', url: `${target.url}/services/{credential:hook}` },
    apply: (more) => tenant.apply(fileWith(more)),
    propose: async (more, how = {}) =>
      (await admin.post('/config', { text: JSON.stringify(fileWith(more)), ...how })).body,
    set: (name, value, more = {}) => admin.post('/credentials', { name, value, ...more }),
    channels: async () => (await admin.get('/channels')).body.items,
    faults: async () => (await shop.auditor.http.post('/verify')).body.faults,
    /** The paths that were posted to. */
    async deliver() {
      const before = target.requests.length;
      shops.passMinutes(0.5);
      await Promise.all(await startDeliveries(shops.node.gate));
      return target.requests.slice(before).map(({ path }) => path);
    },
  };
}

test('a channel of the file keeps its messages until its credential is set, and follows a rotation and a revocation', async () => {
  const { admin, apply, auditor, call, channels, deliver, desk, faults, set } = await open();
  expect(await apply({ channels: [desk] })).toMatchObject({
    changes: ['channel desk added'],
    warnings: expect.arrayContaining([
      'channel desk sends nothing until you run "trisluice credential set hook"',
    ]),
  });
  await call('a', 'pay', { amount: 1 });
  expect([await deliver(), await channels()]).toMatchObject([
    [],
    [{ configured: true, lacks: ['hook'], undelivered: 1 }],
  ]);

  expect((await set('hook', 'https://hooks.slack.com/services/T1/B1/first')).body.detail).toContain(
    'only the part',
  );
  await set('hook', 'T1/B1/first-secret');
  expect(await deliver()).toEqual(['/services/T1/B1/first-secret']);
  await set('hook', 'T1/B1/second-secret');
  await call('b', 'pay', { amount: 2 });
  expect(await deliver()).toEqual(['/services/T1/B1/second-secret']);
  const shown = await Promise.all(
    ['/config', '/channels', '/deliveries', '/credentials'].map((path) => admin.get(path)),
  );
  expect(JSON.stringify(shown.map(({ body }) => body))).not.toContain('-secret');

  const { body: bundle } = await auditor.http.get('/runs/r/bundle');
  expect(bundle.configs.map(({ config }) => JSON.parse(config).channels)).toEqual([undefined, undefined]);

  await admin.delete('/credentials/hook');
  await call('c', 'pay', { amount: 3 });
  expect([await deliver(), await faults()]).toEqual([[], []]);
  expect((await apply({})).changes).toEqual(['channel desk removed']);
  expect([await channels(), await faults()]).toEqual([[], []]);
});

test('a credential reaches a channel only at the host that it was set for, and never if it is an owner’s or an OAuth client’s', async () => {
  const { apply, channels, desk, set, target } = await open();
  const lacks = async () => (await channels())[0].lacks;
  await apply({ channels: [desk] });
  await set('hook', 'of-an-owner', { owner: 'first@example.test' });
  expect(await lacks()).toEqual(['hook']);
  await set('hook', 'of-a-client', { oauth: { token_url: `${target.url}/token`, client_id: 'c' } });
  expect(await lacks()).toEqual(['hook']);
  await set('hook', 'of-the-channel', { oauth: null });
  expect(await lacks()).toBeUndefined();
  await apply({ channels: [{ ...desk, url: 'https://elsewhere.example/{credential:hook}' }] });
  expect(await lacks()).toEqual(['hook']);
  await apply({ channels: [desk] });
  expect(await lacks()).toBeUndefined();
});

test('a webhook signs with its credential, and a mail server and a chat app get theirs', async () => {
  const { admin, apply, faults, set, target, tenant } = await open();
  const { gate } = shops.node;
  const app = { app: { credential: 'app' }, secret: { credential: 'bot' }, chat: 'C1', decides: true };
  await apply({
    channels: [
      { name: 'app', kind: 'slack_app', url: `${target.url}/api/`, ...app },
      { name: 'hook', kind: 'webhook', url: `${target.url}/in`, secret: { credential: 'signing' } },
      {
        name: 'mail',
        kind: 'email',
        url: 'smtps://gate:{credential:smtp}@mail.example',
        from: 'a@x',
        to: ['b@x'],
      },
    ],
  });
  expect([
    (await set('signing', 'plain words')).status,
    (await set('app', 'xoxb-1')).status,
    await faults(),
  ]).toEqual([400, 400, []]);
  await set('signing', SIGNING);
  expect((await set('smtp', 'p@ss/word')).body.goes_to).toEqual(['smtps://mail.example']);
  await set('app', 'xapp-1-A');
  await set('bot', 'xoxb-1');

  expect((await admin.post('/channels/hook/test')).body.status).toBe('sent');
  const { text, headers } = target.requests.find(({ path }) => path === '/in');
  expect(new Webhook(SIGNING).verify(text, headers)).toMatchObject({ type: 'test' });
  const rows = await gate.db.prisma.channel.findMany({
    where: { tenant_id: tenant.id },
    orderBy: { name: 'asc' },
  });
  expect([rows[0].app_key, addressOf(gate, rows[0]), addressOf(gate, rows[2]), await faults()]).toEqual([
    expect.any(String),
    { url: `${target.url}/api`, app: 'xapp-1-A', secret: 'xoxb-1', chat: 'C1' },
    { url: 'smtps://gate:p%40ss%2Fword@mail.example', from: 'a@x', to: ['b@x'] },
    [],
  ]);
});

test('an admin’s channel waits for a second admin, the console cannot undo it, and its export applies unchanged', async () => {
  const { admin, auditor, channels, desk, other, propose } = await open();
  const url = `${desk.url}?token=written-out`;
  const watch = { channels: [{ ...desk, url }], alert_rules: [{ kind: 'old_unknown', threshold: 60 }] };
  expect(await propose(watch, { dry_run: true })).toMatchObject({
    changes: ['channel desk added', 'alert_rule old_unknown added'],
    widens: [
      'channel desk changes who is told what: added',
      'alert_rule old_unknown changes who is told what: threshold',
    ],
  });
  const { waiting } = await propose(watch);
  expect(await channels()).toEqual([]);
  const change = (await auditor.http.get(`/changes/${waiting.change_id}`)).body;
  expect(change.diff[0].after.url).toBe(`${desk.url}?token=••••••`);
  await other.post(`/changes/${waiting.change_id}/confirm`);

  const refused = [
    await admin.delete('/channels/desk'),
    await admin.post('/channels', { name: 'desk', kind: 'slack', topics: ['alerts'] }),
    await admin.post('/alert-rules', { kind: 'old_unknown', enabled: false }),
  ];
  expect(refused.map(({ body }) => body.detail)).toEqual(
    Array(3).fill(expect.stringContaining('Change it there')),
  );

  const { body: exported } = await admin.get('/config');
  expect(parse(exported.text)).toMatchObject(watch);
  expect((await admin.post('/config', { text: exported.text })).body.changes).toEqual([]);
  const masked = (await auditor.http.get('/config')).body.text;
  expect((await admin.post('/config', { text: masked })).body.detail).toContain(
    'hidden value in channel desk',
  );

  const edits = [{ kind: 'tool', name: 'wipe', value: null }];
  expect((await admin.post('/changes', { base_version: exported.version, edits })).body.status).toBe(
    'applied',
  );
  expect(parse((await admin.get('/config')).body.text)).toMatchObject(watch);
});

test('what the console set stays beside the file, which takes its place only by force, and keeps its messages', async () => {
  const { admin, apply, call, channels, deliver, desk, faults, other, propose, set, target } = await open();
  await admin.post('/channels', { name: 'desk', kind: 'slack', url: `${target.url}/console` });
  await admin.post('/alert-rules', { kind: 'old_unknown', threshold: 5 });
  const threshold = async () =>
    (await admin.get('/alert-rules')).body.items.find(({ kind }) => kind === 'old_unknown').threshold;
  await apply({ alert_rules: [{ kind: 'open_task', enabled: false }] });
  await call('a', 'pay', { amount: 1 });
  expect([await deliver(), await threshold()]).toEqual([['/console'], 5]);

  const watch = { channels: [desk], alert_rules: [{ kind: 'old_unknown' }] };
  expect((await propose(watch)).detail).toContain(
    'set in the console: channel desk, alert_rule old_unknown.',
  );
  await call('b', 'pay', { amount: 2 });
  await other.post(`/changes/${(await propose(watch, { force: true })).waiting.change_id}/confirm`);
  await set('hook', 'from-the-file');
  expect([await deliver(), await threshold()]).toEqual([['/services/from-the-file'], 15]);
  await apply({});
  expect([await channels(), await threshold(), await faults()]).toEqual([[], 5, []]);
});

test('an alert that ends because the file changed its rule is withdrawn, and one whose cause has gone is resolved', async () => {
  const { admin, apply, call, target, tenant } = await open();
  target.on('/note', (_, response) => void response.destroy());
  await apply({ alert_rules: [{ kind: 'old_unknown', threshold: 1 }] });
  const [kept, settled] = [
    await call('a', 'note', { n: 1 }, { wait: 30 }),
    await call('b', 'note', { n: 2 }, { wait: 30 }),
  ];
  async function sweep() {
    await watchTenant(shops.node.gate, tenant.id);
    const { items } = (await admin.get('/alerts')).body;
    return [kept, settled].map(
      ({ operation_id }) => items.find(({ subject }) => subject === operation_id)?.status,
    );
  }
  shops.passMinutes(2);
  expect(await sweep()).toEqual(['firing', 'firing']);
  await admin.post(`/operations/${settled.operation_id}/resolve`, {
    outcome: 'not_applied',
    reason: 'It is not there.',
  });
  await apply({ alert_rules: [{ kind: 'old_unknown', threshold: 600 }] });
  expect(await sweep()).toEqual(['withdrawn', 'resolved']);
});
