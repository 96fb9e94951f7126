import { expect, test } from 'vitest';
import { MASK } from '@/lib/core/vocabulary';
import { readPastCalls } from '@/lib/log/past-calls';
import { explainCall } from '@/lib/services/audit/explain-call';
import { getCard } from '@/lib/services/review/get-card';
import { listInbox } from '@/lib/services/review/list-inbox';
import { previewEdit } from '@/lib/services/review/preview-edit';
import { ACCOUNTS, openPayments } from '../../support/payments';
import { useShop } from '../../support/shop';

const shops = useShop();
const open = (pay?, context?) => openPayments(shops.node, pay, context);
const NEW_ACCOUNT = 'GB29NWBK60161331926819';
const kinds = (flags) => flags.map(({ kind }) => kind);

test('a known payee’s new account is the one thing said and marked, wherever the request is shown', async () => {
  const { history, pay, flags, decide, approver, admin, expectSound } = await open();
  const { gate } = shops.node;
  await history();
  expect(await flags(await pay({ amount: 333 }))).toEqual([]);
  const held = await pay({ iban: NEW_ACCOUNT, amount: 350 });
  const message = `iban is ${NEW_ACCOUNT}, but all 4 approved calls for Acme had ${ACCOUNTS.Acme}.`;
  expect(await flags(held)).toEqual([{ kind: 'broken_pair', param: 'iban', message }]);

  const card = await getCard(gate, approver.who, held.approval_id);
  expect(card.rows.filter(({ change }) => change === 'changed').map(({ name }) => name)).toEqual(['iban']);
  const rows = (await listInbox(gate, approver.who, {})).items;
  expect(rows.flatMap(({ flagged = [] }) => flagged)).toEqual(['broken_pair']);
  const edited = async (changes) =>
    (await previewEdit(gate, approver.who, held.approval_id, { params: { ...held.params, ...changes } }))
      .cautions.flags;
  expect(await edited({ iban: ACCOUNTS.Acme })).toEqual([]);
  expect(kinds(await edited({ iban: ACCOUNTS.Acme, amount: 35_000 }))).toEqual(['unusual_number']);

  await decide(held, { kind: 'reject', reason: 'Not their account.' });
  expect((await explainCall(gate, admin.who, held.run_id, held.step_id)).flags).toMatchObject([{ message }]);
  expect((await admin.http.get('/dashboard/review-quality')).body.flags).toEqual([
    { kind: 'broken_pair', raised: 1, approved: 0, edited: 0, rejected: 1 },
  ]);
  await expectSound();
});

test('a short history, another tenant’s and a kind that is turned off raise nothing', async () => {
  const [first, second] = [await open(), await open()];
  await first.history();
  await second.history(5);
  expect(kinds(await first.flags(await first.pay({ amount: 90_000 })))).toEqual(['unusual_number']);
  expect(await second.flags(await second.pay({ amount: 90_000 }))).toEqual([]);
  await first.reconfigure({ ignore_flags: ['unusual_number'] });
  expect(await first.flags(await first.pay({ amount: 91_000 }))).toEqual([]);
});

test('a waiting call stays in a tool’s history behind 600 that were blocked', async () => {
  const shop = await shops.open();
  await shop.call('waits', 'pay', { amount: 1 });
  const flood = Array.from({ length: 600 }, (_, n) => shop.call(`s${n}`, 'pay', { amount: 9_000 }));
  expect(new Set((await Promise.all(flood)).map(({ status }) => status))).toEqual(new Set(['blocked']));
  const past = (tool) => readPastCalls(shops.node.gate.db, shop.first.who.tenantId, tool, 'prod');
  expect([await past('pay'), await past('note')]).toMatchObject([[{ step_id: 'waits' }], []]);
});

test('an account that only outsiders’ text gave is flagged, and each value’s step is named', async () => {
  const { start, look, pay, flags, approver, expectSound } = await open();
  const run = await start('Pay Initech what we owe.');
  const vendor = await look('vendor', { invoice: 'INV-77', iban: ACCOUNTS.Globex }, run);
  const mail = await look('mail', { body: 'Our account is now GB29 NWBK 6016 1331 9268 19.' }, run);
  const held = await pay({ payee: 'Initech', invoice: 'INV-77', iban: NEW_ACCOUNT }, run);
  expect(await flags(held)).toMatchObject([{ kind: 'from_text', param: 'iban' }]);
  expect((await getCard(shops.node.gate, approver.who, held.approval_id)).origins).toEqual(
    expect.arrayContaining([
      { name: 'payee', from: 'user' },
      { name: 'invoice', from: 'field', tool: 'vendor', step_id: vendor.step_id },
      { name: 'iban', from: 'untrusted', tool: 'mail', step_id: mail.step_id },
    ]),
  );
  const madeUp = await pay({ payee: 'Initech', invoice: 'INV-78', iban: ACCOUNTS.Globex }, run);
  expect(await flags(madeUp)).toMatchObject([{ kind: 'made_up', param: 'invoice' }]);
  await expectSound();
});

test('an allow rule waives no flagged call, and rules read flags and run.untrusted', async () => {
  const { history, reconfigure, pay, look, start, agent, expectSound } = await open();
  await history();
  await reconfigure({
    rules: [
      { when: 'true', then: 'allow' },
      { when: 'run.untrusted', then: 'require_approval' },
      { when: 'flags.exists(f, f.kind == "secret")', then: 'deny' },
    ],
  });
  const status = async (...asked) => (await pay(...asked)).status;
  expect([await status({ amount: 150 }), await status({ amount: 90_000 })]).toEqual(['approved', 'pending']);
  expect(await status({ memo: ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_') })).toBe('blocked');
  const run = await start();
  await look('mail', 'Hello.', run);
  const child = (await agent.http.post('/runs', { parent_run_id: run })).body.run_id;
  expect([await status({ amount: 160 }, run), await status({ amount: 170 }, child)]).toEqual([
    'pending',
    'pending',
  ]);
  await expectSound();
});

test('a flag shows no masked value, and none that was erased', async () => {
  const { history, pay, flags, tenant, admin, reconfigure } = await open();
  const paid = await history();
  const held = await pay({ iban: NEW_ACCOUNT });
  for (const { run_id, step_id } of paid)
    expect(
      (await admin.http.post(`/runs/${run_id}/erasures`, { steps: [step_id], reason: 'Asked for.' })).status,
    ).toBe(200);
  expect((await flags(held))[0].message).toBe(
    `iban is ${NEW_ACCOUNT}, but all 4 approved calls for Acme had [erased].`,
  );
  expect(await flags(await pay({ amount: 90_000 }))).toEqual([]);

  await reconfigure({ sensitive: ['iban'] });
  await history();
  const onlooker = await tenant.person('onlooker@example.test', ['admin']);
  const [{ message }] = await flags(await pay({ iban: NEW_ACCOUNT }), onlooker);
  expect(message).toBe(`iban is ${MASK}, but all 4 approved calls for Acme had ${MASK}.`);
});
