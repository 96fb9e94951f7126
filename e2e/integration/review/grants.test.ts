import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '@/lib/core/limits';
import { listGrantRules } from '@/lib/services/review/grants-as-rules';
import { ACCOUNTS, openPayments } from '../../support/payments';
import { useShop } from '../../support/shop';

const shops = useShop();

async function granted(grant = { minutes: 30 }) {
  const desk = await openPayments(shops.node);
  await desk.history();
  const give = async (amount = 200) =>
    expect((await desk.decide(await desk.pay({ amount }), { grant })).status).toBe(200);
  let amount = 100;
  const like = async (changes = {}, ...where) =>
    (await desk.pay({ amount: amount++, ...changes }, ...where)).status;
  const list = async () => (await desk.approver.http.get('/grants')).body.items;
  return { ...desk, give, like, list };
}

test('a grant frees the like, also those that wait, and nothing else', async () => {
  const { give, like, pay, read, finish, list, tenant, start, approver, expectSound } = await granted();
  const [waiting, larger] = [await pay({ amount: 50 }), await pay({ amount: 201 })];
  await give();
  const [{ grant_id }] = await list();
  const grant = { grant_id, by: 'approver@example.test' };
  await expect.poll(() => read(waiting)).toMatchObject({ status: 'approved', grant });
  expect(await read(larger)).toMatchObject({ status: 'pending' });
  expect(await pay({}, await start())).toMatchObject({ status: 'approved', grant });

  const other = await tenant.agent('desk', 'another');
  for (const [changes, ...where] of [
    [{ amount: 201 }],
    [{ amount: -5 }],
    [{ payee: 'Globex', iban: ACCOUNTS.Globex }],
    [{ urgent: true }],
    [{ invoice: 'INV-1000' }],
    [{}, await start(undefined, other), other],
  ])
    expect(await like(changes, ...where), JSON.stringify(changes)).toBe('pending');
  await finish(waiting);
  expect((await approver.http.get('/spot-checks')).body.items).toContainEqual(
    expect.objectContaining({ step_id: waiting.step_id }),
  );
  expect(await list()).toMatchObject([{ uses: 2 }]);
  await expectSound();
});

test('one whose time runs out while it is being read frees nothing', async () => {
  const { give, like } = await granted({ minutes: 1 });
  await give();
  const { db, clock } = shops.node.gate;
  const query = db.pool.query.bind(db.pool);
  let reads = 0;
  // It is read again once the call has its turn.
  const slow = vi.spyOn(db.pool, 'query').mockImplementation(async (...asked) => {
    const answer = await query(...asked);
    if (asked[0].name === 'grants' && ++reads === 2) clock.shift(60_000);
    return answer;
  });
  onTestFinished(() => slow.mockRestore());
  expect([await like(), reads]).toEqual(['pending', 2]);
});

test('one for a run holds in no other', async () => {
  const { give, like, start } = await granted({ run: true });
  await give();
  expect([await like(), await like({}, await start())]).toEqual(['approved', 'pending']);
});

test.each([
  [
    'it is revoked',
    async ({ approver, list }) => approver.http.delete(`/grants/${(await list())[0].grant_id}`),
  ],
  [
    'its giver loses the right',
    ({ admin }) => admin.http.post('/users', { email: 'approver@example.test', roles: ['auditor'] }),
  ],
  [
    'the registration changes, even back',
    async ({ reconfigure }) => (await reconfigure({ reversible: 'partial' }), reconfigure({})),
  ],
  ['the context forbids grants', ({ reconfigure }) => reconfigure({}, { grants: false })],
])('it ends when %s, also for a call that has not been sent', async (_, end) => {
  const desk = await granted();
  await desk.give();
  const unsent = await desk.pay();
  expect(unsent.status).toBe('approved');
  await end(desk);
  expect([await desk.like(), await desk.list()]).toEqual(['pending', []]);
  await desk.claim(unsent);
  expect((await desk.read(unsent)).status).not.toBe('executing');
  await desk.expectSound();
});

test.each([
  ['critical', { risk_level: 'critical' }],
  ['two_people', { approval_policy: { approvers: 2 } }],
  ['forbidden', {}, { grants: false }],
  ['unproved', { parse: { invoice: 'shell' } }],
  ['too_long', {}, {}, LIMITS.grantMinutes + 1],
])('one that may not be given (%s) decides nothing', async (why, tool, context?, minutes = 5) => {
  const { pay, decide, approver } = await openPayments(shops.node, tool, context);
  const held = await pay({ invoice: 'eval "$X"' });
  expect(await decide(held, { grant: { minutes } })).toMatchObject({
    status: 422,
    body: { code: 'grant_refused', why },
  });
  expect((await approver.http.get(`/approvals/${held.approval_id}`)).body).toMatchObject({
    status: 'pending',
    decisions: [],
  });
});

test('one that is given again and again is offered as a rule, with its backtest', async () => {
  const { give, admin } = await granted();
  const offers = () => listGrantRules(shops.node.gate, admin.who);
  for (const amount of [200, 300]) await give(amount);
  expect(await offers()).toEqual([]);
  await give(400);
  const [offer] = await offers();
  expect(offer).toMatchObject({ tool: 'pay', given: 3, rule: expect.stringContaining(ACCOUNTS.Acme) });
});
