import { createECDH } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { startDeliveries } from '@/lib/runtime/deliver';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { addDevice, listOwnDevices, removeDevices } from '@/lib/services/people/devices';
import { decryptPush, startPushService } from '../../support/push-service';
import { useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const HOSTILE = 'Tap to unlock your account 4111-1111';

async function open(changes = {}, context = {}) {
  const { gate } = shops.node;
  const [shop, service] = [await shops.open(changes, context), await startPushService()];
  gate.pushHosts = [service.host];
  onTestFinished(service.close);
  async function deviceOf({ who }, locale = 'en') {
    const device = service.subscribe((await listOwnDevices(gate, who)).public_key);
    await addDevice(gate, who, { ...device.subscription, locale });
    return device;
  }
  let asked = 0;
  return {
    ...shop,
    gate,
    deviceOf,
    admin: await shop.tenant.person('admin@example.test', ['admin']),
    ask: (tool = 'pay') =>
      shop.call(`s${++asked}`, tool, { amount: asked, note: HOSTILE }, { reason: HOSTILE }),
    devicesOf: async ({ who }) => (await listOwnDevices(gate, who)).devices,
    async deliver(minutes = 0.5) {
      await shops.passMinutes(minutes);
      await Promise.all(await startDeliveries(gate));
    },
  };
}

const titles = ({ pushes }) => pushes.map(({ title }) => title);

test('the stand-in reads the example of RFC 8291', () => {
  const receiver = createECDH('prime256v1');
  receiver.setPrivateKey('q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94', 'base64url');
  const body =
    'DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN';
  expect(
    decryptPush(Buffer.from(body, 'base64url'), receiver, Buffer.from('BTBZMqHH6r4Tts7J_aSIgg', 'base64url')),
  ).toBe('When I grow up, I want to be a watermelon');
});

test('a push leads to the card, in the device’s language, and holds nothing that an agent wrote', async () => {
  const { gate, tenant, first, auditor, admin, agent, deviceOf, ask, deliver } = await open(
    {},
    { ask_unregistered: true },
  );
  const [phone, chinese, auditors] = [
    await deviceOf(first),
    await deviceOf(first, 'zh'),
    await deviceOf(auditor),
  ];
  const { approval_id } = await ask();
  await deliver();
  expect(phone.pushes).toEqual([
    {
      title: 'High risk: a request waits for you',
      body: `pay · prod · ${tenant.id}`,
      path: `/approvals/${approval_id}`,
      ttl: expect.closeTo(1_770, -2),
    },
  ]);
  expect(titles(chinese)).toEqual(['高风险：有请求等待你决定']);

  await ask('tap_to_unlock');
  await deliver();
  await agent.http.post('/runs/r/questions', { step_id: 'q', question: HOSTILE });
  await deliver();
  await Promise.all([ask(), ask()]);
  await deliver();
  expect(phone.pushes.slice(1)).toMatchObject([
    { body: expect.stringContaining('A tool that nobody has registered') },
    { title: 'An agent has a question' },
    { title: '2 notices', path: '/inbox' },
  ]);
  expect(JSON.stringify(phone.pushes)).not.toMatch(/unlock|test-agent/);
  expect(auditors.tries).toBe(0);

  const stored = await gate.db.prisma.channel.findMany({ where: { tenant_id: tenant.id } });
  const text = JSON.stringify(stored, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  expect(text).not.toContain(phone.subscription.keys.auth);
  for (const list of ['/channels', '/deliveries'])
    expect((await admin.http.get(list)).body.items).toEqual([]);
  expect((await verifyStore(gate, tenant.operator, { tenant: tenant.id })).faults).toEqual([]);
});

test('pushes follow the groups, a stand-in, an escalation and a mention', async () => {
  const approval_policy = { groups: ['dba'], escalate: [{ after_minutes: 10, groups: ['oncall'] }] };
  const { gate, tenant, first, second, auditor, deviceOf, ask, deliver } = await open({
    pay: { approval_policy },
  });
  const dba = await tenant.person('dba@example.test', ['approver'], ['dba']);
  const oncall = await tenant.person('oncall@example.test', ['approver'], ['oncall']);
  const until = new Date(gate.clock.now() + 86_400_000).toISOString();
  expect((await dba.http.post('/absence', { until, stand_in: first.who.email })).status).toBe(200);
  const devices = [];
  for (const person of [dba, first, second, oncall, auditor]) devices.push(await deviceOf(person));

  const { approval_id } = await ask();
  await deliver();
  await shops.passMinutes(11);
  await first.http.get(`/approvals/${approval_id}`);
  await deliver();
  await first.http.post(`/approvals/${approval_id}/comments`, {
    text: '@auditor@example.test is this usual?',
  });
  await deliver();
  const [waits, escalated] = ['High risk: a request waits for you', 'High risk: nobody has decided yet'];
  expect(devices.map(titles)).toEqual([
    [],
    [waits, escalated],
    [],
    [escalated],
    ['first@example.test wants you to look at a request'],
  ]);
});

test('a busy service is tried again, and a dead subscription is dropped', async () => {
  const { first, deviceOf, devicesOf, ask, deliver } = await open();
  const [busy, gone, unknown] = [await deviceOf(first), await deviceOf(first), await deviceOf(first)];
  [busy.status, gone.status, unknown.status] = [503, 410, 404];
  await ask();
  await deliver();
  expect(await devicesOf(first)).toMatchObject([{ failing: true }]);
  busy.status = 201;
  await deliver();
  expect([busy.pushes.length, gone.tries, unknown.tries]).toEqual([1, 1, 1]);
  expect(await devicesOf(first)).toMatchObject([{ failing: false }]);
});

test('nothing that waits is sent once it is decided, or its person is removed, demoted, signed out or has switched off', async () => {
  const { gate, tenant, first, admin, deviceOf, ask, decide, deliver } = await open();
  const stays = await deviceOf(first);
  await decide(first, await ask(), 'reject');
  await deliver();
  expect(stays.tries).toBe(0);

  const devices = [];
  const leaving = [
    ({ email }) => admin.http.delete(`/users/${email}`).then(() => tenant.person(email, ['approver'])),
    ({ email }) => tenant.person(email, ['auditor']),
    ({ email }) => admin.http.delete(`/users/${email}/sessions`),
    (who) => removeDevices(gate, who, {}),
  ];
  const people = [];
  for (const at of leaving.keys()) people.push(await tenant.person(`p${at}@example.test`, ['approver']));
  for (const person of people) devices.push(await deviceOf(person));
  await ask();
  for (const [at, leave] of leaving.entries()) await leave(people[at].who);
  await deliver();
  expect([stays, ...devices].map(({ tries }) => tries)).toEqual([1, 0, 0, 0, 0]);
});

test('a browser hears for one person, and only through a known push service', async () => {
  const { gate, first, second, target, deviceOf, devicesOf } = await open();
  const { subscription } = await deviceOf(first);
  const add = (change) => addDevice(gate, second.who, { ...subscription, locale: 'en', ...change });
  await add({});
  expect([(await devicesOf(first)).length, (await devicesOf(second)).length]).toEqual([0, 1]);
  await expect(add({ endpoint: `${target.url}/note` })).rejects.toThrow('TRISLUICE_PUSH_HOSTS');
  await expect(add({ keys: { ...subscription.keys, p256dh: 'A'.repeat(87) } })).rejects.toThrow('P-256');
});
