import { expect, onTestFinished, test } from 'vitest';
import { doBlobChore } from '@/lib/log/blob-chores';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { applyErasure, Overtaken } from '@/lib/runtime/erasure/apply';
import { surveyErasure } from '@/lib/runtime/erasure/survey';
import { dumpTables } from '../../support/erasure';
import { useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const words = (n) => `Message ${n}. ${'The order has shipped. '.repeat(12)}`;
const tools = [
  { name: 'look', description: words('of the tool').repeat(4), input_schema: { type: 'object' } },
];
const block = (text, isLast) => ({
  type: 'text',
  text,
  cache_control: isLast ? { type: 'ephemeral' } : undefined,
});
const requestOf = (texts) => ({
  model: 'm',
  messages: texts.map((text, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: [block(text, n === texts.length - 1)],
  })),
  tools,
});
const upTo = (turn) => Array.from({ length: 2 * turn + 1 }, (_, n) => words(n));

async function open() {
  const shop = await shops.open();
  const { gate } = shops.node;
  const { http } = shop.agent;
  const admin = (await shop.tenant.person('admin@example.test', ['admin', 'auditor'])).http;
  const inputs = async (run = 'r') =>
    (await shop.events(run)).flatMap(({ payload }) => payload.input_digest ?? []);
  return {
    ...shop,
    gate,
    admin,
    inputs,
    record: (step_id, input, run = 'r') =>
      http.post(`/runs/${run}/records`, { step_id, type: 'model', name: 'm', input, output: 'Yes.' }),
    finish: (run = 'r') => http.post(`/runs/${run}/finish`, { status: 'completed' }),
    bundle: async (run = 'r') => (await admin.get(`/runs/${run}/bundle`)).body,
    erase: async (what) => (await admin.post('/runs/r/erasures', { ...what, reason: 'Asked.' })).body,
    faults: async () => (await admin.post('/verify')).body.faults,
    holds: async (text) =>
      (await dumpTables(gate, shop.tenant.id)).filter((row) => row.includes(text)).length,
    async texts(runId = 'r') {
      const digests = await inputs(runId);
      const blobs = await readRunBlobs(gate.db, { tenantId: shop.tenant.id, runId }, digests);
      return digests.map((digest) => blobs.text(digest));
    },
  };
}

test('a conversation of 300 turns takes under 12 times the room of one of 30, in the store and in a bundle', async () => {
  const { gate, tenant, target, agent, reconfigure, bundle, texts, holds } = await open();
  await reconfigure({}, { models: { anthropic: { url: target.url } }, quotas: { turns: 300 } });
  target.on('/v1/messages', () => ({ role: 'assistant', content: [block(words('of the model'))] }));
  const sizes = [];
  for (let turn = 0; turn < 300; turn++) {
    const answer = await fetch(`${shops.node.url}/api/v1/anthropic/v1/messages`, {
      method: 'POST',
      headers: { authorization: `Bearer ${agent.key}`, 'trisluice-run': 'r' },
      body: JSON.stringify(requestOf(upTo(turn))),
    });
    expect(await answer.json()).toMatchObject({ role: 'assistant' });
    if (turn !== 29 && turn !== 299) continue;
    const rows = (await dumpTables(gate, tenant.id)).filter((row) => /"(run:r|r)"/.test(row));
    sizes.push({ store: rows.join().length, bundle: JSON.stringify(await bundle()).length });
  }
  expect(sizes[1].store / sizes[0].store).toBeLessThan(12);
  expect(sizes[1].bundle / sizes[0].bundle).toBeLessThan(12);
  expect([await holds('Message 7.'), await holds('input_schema\\":{\\"type\\":\\"object\\"}}"')]).toEqual([
    1, 1,
  ]);
  expect((await texts()).at(-1)).toBe(JSON.stringify(requestOf(upTo(299))));
}, 120_000);

test('erasing a request destroys the messages that only it held, in its forks too, and leaves the others whole', async () => {
  const { agent, record, finish, erase, holds, texts, faults, bundle, inputs } = await open();
  const requests = [
    upTo(1),
    [...upTo(1), words('of Jo'), words('of Al')],
    [...upTo(1), words('of Jo'), words(4)],
  ];
  for (const [n, each] of [...requests, upTo(3)].entries()) await record(`s${n}`, requestOf(each));
  await agent.http.post('/runs', { run_id: 'f', fork: { run_id: 'r', step_id: 's3' } });
  await Promise.all([finish(), finish('f')]);
  const whole = requests.map((each) => JSON.stringify(requestOf(each)));
  expect(await texts('f')).toEqual(whole);

  await erase({ digests: (await inputs()).slice(0, 2) });
  expect([await holds('of Al'), await holds('of Jo')]).toEqual([0, 2]);
  expect(await texts('f')).toEqual([undefined, undefined, whole[2]]);

  const part = (await bundle()).blobs.find(({ content }) => content?.includes('of Jo'));
  expect((await erase({ digests: [part.digest] })).erased).toEqual([(await inputs())[2]]);
  expect(await holds('of Jo')).toBe(0);
  const { blobs } = checkBundle(await bundle());
  const last = JSON.stringify(requestOf(upTo(3)));
  expect((await inputs()).map((digest) => blobs.get(digest))).toEqual([
    undefined,
    undefined,
    undefined,
    last,
  ]);

  await erase({ steps: ['s3'] });
  expect([await holds('Message'), await faults()]).toEqual([0, []]);
});

test('a large part moves to the bucket, is read from there, and is deleted with its last request', async () => {
  const { gate, record, finish, erase, texts, faults } = await open();
  const objects = new Map();
  gate.db.bucket = {
    put: async ({ digest }, content) => objects.set(digest, content),
    get: async ({ digest }) => objects.get(digest),
    delete: async ({ digest }) => objects.delete(digest),
  };
  onTestFinished(() => void (gate.db.bucket = undefined));
  const doChores = async () => {
    while (await doBlobChore(gate.db, Date.now() + 1_000));
  };
  const request = requestOf(['A'.repeat(300_000), ...upTo(1)]);
  await record('a', request);
  await doChores();
  expect([objects.size, await faults(), await texts()]).toEqual([1, [], [JSON.stringify(request)]]);
  await finish();
  await erase({ steps: ['a'] });
  await doChores();
  expect(objects.size).toBe(0);
});

test('an erasure starts again if a part that it would destroy has been used since', async () => {
  const { gate, tenant, record, inputs } = await open();
  await record('a', requestOf(upTo(1)));
  const planned = await surveyErasure(gate, { tenantId: tenant.id, runId: 'r' }, { digests: await inputs() });
  await record('b', requestOf(upTo(2)));
  const by = { tenantId: tenant.id, actor: 'operator', reason: 'Asked.' };
  await expect(applyErasure(gate, by, planned, async () => undefined)).rejects.toThrow(Overtaken);
});

test('what an agent writes is never taken for a layout, and a request that is made again adds nothing', async () => {
  const { record, bundle, texts } = await open();
  await record('a', requestOf(upTo(1)));
  await record('b', requestOf(upTo(2)));
  const { layouts, blobs } = await bundle();
  await record('again', requestOf(upTo(1)));
  expect((await bundle()).blobs).toEqual(blobs);
  const posing = [layouts[1], Array(20).fill(layouts[0]).flat(), blobs.find(({ layout }) => layout === 0)];
  for (const [n, input] of posing.entries()) await record(`p${n}`, input);
  expect((await texts()).slice(3)).toEqual(posing.map((input) => JSON.stringify(input)));
});

test.each([
  ['a part is changed', `UPDATE blobs SET content = replace(content, 'Message 1', 'Message 9') WHERE OWN`],
  ['a part is removed', `DELETE FROM blobs WHERE OWN AND content LIKE '%Message 1%'`],
  ['a layout is changed', `UPDATE layouts SET entries = '[[0,0,1]]' WHERE OWN AND number = 1`],
  ['a layout is unreadable', `UPDATE layouts SET entries = '[' WHERE OWN AND number = 0`],
  ['a request gets another layout', `UPDATE blobs SET layout = 0 WHERE OWN AND layout = 1`],
])('verify finds it, and the request is not shown, when %s', async (_, sql) => {
  const { gate, tenant, record, faults, texts } = await open();
  for (const turn of [1, 2]) await record(`s${turn}`, requestOf(upTo(turn)));
  const own = sql.replace('OWN', `tenant_id = '${tenant.id}'`);
  await expect(gate.db.pool.query(own)).rejects.toThrow();
  await gate.db.pool.query(`BEGIN; SET LOCAL session_replication_role = replica; ${own}; COMMIT`);
  expect(JSON.stringify(await faults())).toContain('is not what its parts give');
  await expect(texts()).rejects.toThrow('does not match its digest');
});

test('a bundle is refused if its parts, layouts or version were changed', async () => {
  const { record, bundle } = await open();
  expect(await bundle()).toMatchObject({ version: 1 });
  for (const turn of [1, 2]) await record(`s${turn}`, requestOf(upTo(turn)));
  const sound = await bundle();
  const changes = [
    (copy) => copy.layouts[0].reverse(),
    (copy) => copy.layouts.push([]),
    (copy) => copy.layouts.push([[0, 0, 2 ** 40]]),
    (copy) => (copy.blobs = copy.blobs.filter(({ content }) => !content?.includes('Message 1'))),
    (copy) => (copy.blobs.find(({ layout }) => layout === 1).layout = 0),
    (copy) => (copy.version = 1),
  ];
  for (const change of changes) {
    const copy = structuredClone(sound);
    change(copy);
    expect(() => checkBundle(copy)).toThrow('has been altered');
  }
});
