import { expect, test } from 'vitest';
import { fillEntries, readDueEntries } from '@/lib/queries/runs/search';
import { useShop } from '../../support/shop';

const gate = useShop();

async function open(tools = {}) {
  const shop = await gate.open(tools);
  const admin = await shop.tenant.person('admin@example.test', ['admin']);
  const list = async (who, path, q) => (await who.http.get(`${path}q=${encodeURIComponent(q)}`)).body.items;
  return {
    ...shop,
    admin,
    runs: async (q, who = shop.auditor) => (await list(who, '/runs?', q)).map(({ run_id }) => run_id),
    calls: async (q, who = shop.auditor, more = '') =>
      (await list(who, `/audit/calls?${more}`, q)).map(({ step_id }) => step_id),
  };
}

test('a run is found by any part of its goal, its id or a value, in any case, and a call by its outcome too', async () => {
  const { agent, call, runs, calls, target, first } = await open({ note: { reference: 'result.ticket' } });
  target.on('/note', ({ body }, response) =>
    body.fail ? response.writeHead(422).end() : { ticket: 'TCK-77120' },
  );
  await agent.http.post('/runs', { run_id: 'Nightly-4411', goal: 'Refund ΟΔΥΣΣΕΑΣ, 请尽快退款' });
  await call(
    'a',
    'note',
    { to: { mail: ['Zoë@Example.com'] }, amount: 31415, says: '50% "off"' },
    { wait: 30 },
  );
  await call('b', 'note', { mail: 'zoë@example.com', fail: true }, { wait: 30, run: 'Nightly-4411' });

  for (const q of ['nightly', 'ly-44', 'REFUND οδυσ', '退款', '款', ' 4411 '])
    expect([q, await runs(q)]).toEqual([q, ['Nightly-4411']]);
  for (const q of ['1415', '% "OFF', 'ck-771', 'ｔｃｋ'])
    expect([q, await runs(q), await calls(q)]).toEqual([q, ['r'], ['a']]);
  for (const q of ['amount', '5_%', 'example.org']) expect([q, await runs(q)]).toEqual([q, []]);
  expect([await calls('ZOË@'), await calls('ZOË@', undefined, 'status=failed&')]).toEqual([
    ['b', 'a'],
    ['b'],
  ]);
  expect(await runs('zoë', first)).toEqual([]);
  expect(await (await open()).runs('zoë')).toEqual([]);
});

test('a text that thousands of entries hold is found too', async () => {
  const { call, runs, calls, tenant } = await open();
  await call('a', 'local', { text: 'Common' });
  await call('b', 'local', { text: 'Rare' });
  const entry = {
    tenant_id: tenant.id,
    run_id: 'other',
    due_at: null,
    text: 'common',
  };
  const data = Array.from({ length: 3_001 }, (_, n) => ({ ...entry, step_id: `s${n}` }));
  await gate.node.gate.db.prisma.searchEntry.createMany({ data });
  expect([await runs('common'), await calls('common')]).toEqual([['r'], ['a']]);
});

test('what is masked for a person finds nothing for them, also if it was marked afterwards', async () => {
  const { agent, call, runs, calls, admin, auditor, reconfigure } = await open({
    note: { reference: 'params.card' },
  });
  await agent.http.post('/runs', { run_id: 'goal', goal: 'Charge 4000-1111' });
  await call('a', 'note', { order: 'A-901', card: '4000-2222', memo: 'to 4000-2222, rush' }, { wait: 30 });
  const found = async (who) => [
    await runs('4000', who),
    await calls('0-22', who),
    await calls('rush', who),
    await calls('a-90', who),
  ];
  const all = [['goal', 'r'], ['a'], ['a'], ['a']];
  expect(await found(admin)).toEqual(all);

  for (const note of [{ sensitive: ['card'] }, {}]) {
    await reconfigure({ note });
    expect([await found(admin), await found(auditor)]).toEqual([[[], [], [], ['a']], all]);
  }
  await reconfigure({ note: { sensitive: ['order'] } });
  expect([await calls('a-90', admin), await runs('goa', admin)]).toEqual([[], ['goal']]);
});

test('an erased value is not found or kept, even by an indexer that had read it before', async () => {
  const { call, runs, calls, admin, events, tenant, agent } = await open();
  await call('a', 'note', { name: 'Carol Forget' }, { wait: 30 });
  await call('b', 'note', { name: 'Dave Stay' }, { wait: 30 });
  await agent.http.post('/runs/r/finish', { status: 'completed' });
  const { db } = gate.node.gate;
  const { tenantId } = tenant.operator;
  const read = (await readDueEntries(db, tenantId, 10)).find(({ step_id }) => step_id === 'a');
  expect(await calls('carol')).toEqual(['a']);

  const { params_digest } = (await events()).find(({ step_id }) => step_id === 'a').payload;
  await admin.http.post('/runs/r/erasures', { digests: [params_digest], reason: 'Asked for.' });
  await fillEntries(db, tenantId, [{ ...read, subject: 'tool:note', marks: 1, text: 'carol' }]);
  expect(await db.prisma.searchEntry.count({ where: { text: { contains: 'carol' } } })).toBe(0);
  expect([await runs('carol'), await calls('carol'), await calls('dave')]).toEqual([[], [], ['b']]);
});
