import { expect, test, vi } from 'vitest';
import { finishErasures } from '@/lib/runtime/erasure/chores';
import { noteCheck } from '@/lib/services/watch/checks';
import { useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const NAME = 'Zoë Quarrington';
/** Any trace of her, even of one that was cut in two, or escaped. */
const TRACE = /quarr|ington/i;
const reason = 'Ticket 4411.';

/** Every row of every table of the database, whoever's it is. */
async function dump(): Promise<string[]> {
  const { pool } = shops.node.gate.db;
  const { rows } = await pool.query('SELECT tablename FROM pg_tables WHERE schemaname = current_schema()');
  const lines = [];
  for (const { tablename } of rows) {
    const all = await pool.query(`SELECT row_to_json(t)::text AS line FROM "${tablename}" t`);
    lines.push(...all.rows.map(({ line }) => `${tablename} ${line}`));
  }
  return lines;
}
const tablesWith = async (trace: RegExp) => [
  ...new Set((await dump()).filter((line) => trace.test(line)).map((line) => line.split(' ')[0])),
];

async function open(tools = {}) {
  const shop = await shops.open(tools);
  const admin = (await shop.tenant.person('admin@example.test', ['admin', 'auditor'])).http;
  const { http } = shop.agent;
  return {
    ...shop,
    admin,
    http,
    finish: (run = 'r', more = {}) => http.post(`/runs/${run}/finish`, { status: 'completed', ...more }),
    async sweep(input) {
      const [items, steps] = [[], []];
      for (let cursor; cursor !== null;) {
        const { status, body } = await admin.post('/erasures', { ...input, cursor });
        expect([status, body.detail]).toEqual([200, undefined]);
        items.push(...body.items);
        steps.push(body);
        cursor = body.next_cursor;
      }
      return {
        items,
        steps,
        told: items
          .map(({ run_id, place, stays }) => [run_id, place, stays].filter(Boolean).join(' '))
          .sort(),
      };
    },
    faults: async () => (await admin.post('/verify')).body.faults,
  };
}

test('a customer is found wherever she stands, and afterwards no table of the database has a trace of her', async () => {
  const described = { reference: 'params.to', side_effects: ['Pays {{params.to}}'] };
  const limits = [{ sum: 'params.amount', per: 'params.to', max: 5000, window_minutes: 60, then: 'deny' }];
  const tools = { pay: { ...described, limits }, note: { reference: 'params.first + " " + params.last' } };
  const shop = await open(tools);
  const { http, admin, call, target, first, finish, sweep, tenant } = shop;
  const { gate } = shops.node;
  await shop.reconfigure(tools, { models: { openai: { url: target.url } } });
  const start = (run_id, more = {}) => http.post('/runs', { run_id, ...more });

  const held = await call('pay', 'pay', { amount: 7, to: NAME }, { reason: `${NAME} asked for it` });
  await first.http.post(`/approvals/${held.approval_id}/comments`, { text: `Is ${NAME} real?` });
  await shop.decide(first, held, 'approve', { reason: `I rang ${NAME}` });
  expect((await shop.settled('pay')).status).toBe('succeeded');
  target.on('/look', () => ({ text: String.raw`{"name":"ZO\u00cb QUARRINGTON"}` }));
  await call('look', 'look', {}, { wait: 30 });
  await call('other', 'note', { first: 'Al', last: 'Brook' }, { wait: 30 });
  await call('split', 'note', { first: 'Zoë', last: 'Quarrington' }, { wait: 30 });
  await http.post('/runs/r/questions', { step_id: 'ask', question: `Refund ${NAME}?` });
  await start('fork', { fork: { run_id: 'r', step_id: 'other' } });
  await start('goal', { goal: `Help ${NAME.toLowerCase()}` });

  await start('model');
  const chunk = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;
  const stream = `${['Dear Zo', 'ë Quarr', 'ington,'].map(chunk).join('')}data: [DONE]\n\n`;
  target.on('/chat/completions', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream),
  );
  // The only space in a long message is where its request is cut into parts.
  const long = { role: 'user', content: `${'x'.repeat(2_100)},${NAME},${'y'.repeat(2_100)}` };
  for (const messages of [[long], [long, { role: 'user', content: 'And now?' }]]) {
    const answer = await fetch(`${shops.node.url}/api/v1/openai/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${shop.agent.key}`, 'trisluice-run': 'model' },
      body: JSON.stringify({ model: 'm', stream: true, messages }),
    });
    expect(await answer.text()).toContain('ington');
  }
  expect((await dump()).filter((line) => line.includes('run:model') && line.includes(NAME))).toEqual([]);
  await start('untouched', { goal: 'Help Al Brook' });
  for (const run of ['r', 'fork', 'goal', 'model', 'untouched']) await finish(run);

  const checks = { never_call: [{ tool: 'pay', when: `params.to == "${NAME}"` }] };
  await admin.post('/suites/s/cases', { name: 'about-her', run_id: 'untouched', checks });
  await admin.post('/suites/s/cases', { name: 'plain', run_id: 'untouched' });
  const cases = [
    { name: 'plain', run_id: 'untouched', verdict: 'failed', passed: 0, failed: 1, inconclusive: 0 },
  ];
  await admin.post('/suites/s/reports', { label: `for ${NAME}`, cases });
  await admin.post('/suites/s/reports', { cases });
  await admin.post('/suites/s/reports/2/attempts', {
    name: 'plain',
    faults: [{ kind: 'other_params', got: NAME }],
  });
  await noteCheck(gate, tenant.id, 'replay', 'r', `expected ${NAME}`);
  await admin.get('/audit/calls?q=anything');
  expect(await tablesWith(TRACE)).toEqual(
    expect.arrayContaining([
      'blobs',
      'steps',
      'approvals',
      'search_entries',
      'test_cases',
      'test_reports',
      'test_attempts',
      'checks',
    ]),
  );

  const everywhere = [
    ...['check', 'fork parameters', 'fork result', 'goal goal', 'model model_answer', 'model model_request'],
    ...[
      'r comment',
      'r note',
      'r parameters',
      'r preview',
      'r question',
      'r reference',
      'r result',
      'r verdict',
    ],
    ...['test_case', 'test_report'],
  ];
  const before = await dump();
  const found = await sweep({ containing: NAME, dry_run: true });
  expect(found.told).toEqual(everywhere);
  expect(found.items).toContainEqual({
    ...{ run_id: 'goal', place: 'goal', count: 1, names: [] },
    excerpt: '{"goal":"help zoë quarrington"}',
  });
  expect(await dump()).toEqual(before);

  const asked = vi.spyOn(gate.db.pool, 'query');
  const erased = await sweep({ containing: NAME, reason });
  expect(JSON.stringify([asked.mock.calls, erased])).not.toMatch(TRACE);
  asked.mockRestore();
  expect([erased.told, erased.steps[0].runs]).toEqual([found.told, 5]);
  expect([await tablesWith(TRACE), await shop.faults()]).toEqual([[], []]);
  expect((await dump()).filter((line) => /^limit_charges/.test(line))).toEqual([]);

  shops.passMinutes(2);
  await finishErasures(gate);
  expect((await admin.get('/audit/calls?q=brook')).body.items).toMatchObject([{ step_id: 'other' }]);
  expect((await admin.get('/suites/s')).body.cases).toMatchObject([{ name: 'plain' }]);
  expect([await tablesWith(TRACE), await shop.faults()]).toEqual([[], []]);
  expect((await sweep({ containing: NAME, dry_run: true })).items).toEqual([]);
});

test('what cannot be erased is told with its cause, and another tenant keeps its own', async () => {
  const [shop, other] = [await open(), await open()];
  const { http, admin, call, finish, sweep } = shop;
  await other.call('s', 'note', { to: 'C-77310' }, { wait: 30 });
  await other.finish();
  await call('s', 'note', { to: 'C-77310' }, { wait: 30 });
  await http.post('/runs', { run_id: 'c-77310', goal: 'Refund C-77310' });
  await finish('c-77310');
  await admin.post('/stops', { scope: 'tool', name: 'wipe', reason: 'C-77310 complained' });

  const lasting = ['administration append_only', 'c-77310 event append_only'];
  const told = [...lasting, 'c-77310 goal', 'r parameters open', 'stop in_use'];
  expect((await sweep({ containing: 'C-77310', dry_run: true })).told).toEqual(told);
  expect((await sweep({ containing: 'C-77310', reason })).told).toEqual(told);
  expect((await shop.read('s')).params).toEqual({ to: 'C-77310' });

  await finish();
  await admin.post('/stops/lift', { scope: 'tool', name: 'wipe' });
  expect((await sweep({ containing: 'C-7731', whole_word: true, reason })).told).toEqual([]);
  expect((await sweep({ containing: 'C-77310', reason })).told).toEqual([...lasting, 'r parameters']);
  expect([(await other.read('s')).params, await shop.faults()]).toEqual([{ to: 'C-77310' }, []]);
});

test('a run whose open rollback holds a copy is left whole, and that run is named', async () => {
  const rollback = { method: 'a refund', tool: 'pay', params: { amount: '1', to: 'params.to' } };
  const { call, admin, finish, sweep } = await open({ note: { rollback } });
  const { operation_id } = await call('s', 'note', { to: 'Ida Penn' }, { wait: 30 });
  await finish();
  const { run_id } = (await admin.post(`/operations/${operation_id}/rollback`, { reason })).body;
  expect((await sweep({ containing: 'Ida Penn', reason })).items).toContainEqual(
    expect.objectContaining({ run_id: 'r', stays: 'copy_in_use', needed_by: run_id }),
  );
});

test('a run under a legal hold is told as staying, in a dry run too, until the hold is lifted', async () => {
  const { call, admin, finish, sweep } = await open();
  await call('s', 'note', { to: 'Ida Penn' }, { wait: 30 });
  await finish();
  await admin.post('/runs/r/legal-hold', { reason });
  for (const how of [{ dry_run: true }, { reason }])
    expect((await sweep({ containing: 'Ida Penn', ...how })).told).toEqual(['r parameters legal_hold']);
  await admin.post('/runs/r/legal-hold/lift', { reason });
  expect((await sweep({ containing: 'Ida Penn', reason })).told).toEqual(['r parameters']);
});

test('a large tenant is gone through in steps, each run once', async () => {
  const { http, finish, sweep } = await open();
  const runs = Array.from({ length: 230 }, (_, n) => `n${n}`);
  await Promise.all(runs.map((run_id) => http.post('/runs', { run_id, goal: 'Call Tom Vane' })));
  await finish('n7');
  const { items, steps } = await sweep({ containing: 'Tom Vane', reason });
  expect(steps.length).toBeGreaterThan(1);
  expect(steps.reduce((sum, step) => sum + step.runs_searched, 0)).toBe(231);
  expect(items.map(({ run_id }) => run_id)).toEqual(runs.toSorted());
  expect(items.filter(({ stays }) => !stays)).toMatchObject([{ run_id: 'n7' }]);
});

test('a reason that would keep the text is refused, as is a search by an admin from whom fields are masked', async () => {
  const { admin, tenant } = await open({ pay: { sensitive: ['card'] } });
  const refusal = async (http, input) => (await http.post('/erasures', input)).body.detail;
  expect([
    await refusal(admin, { containing: 'Ida Penn', reason: 'IDA  PENN asked' }),
    await refusal(admin, { containing: 'Ida Penn' }),
    await refusal(admin, { containing: ' a  ', dry_run: true }),
    await refusal((await tenant.person('only@example.test', ['admin'])).http, {
      containing: '4111',
      dry_run: true,
    }),
  ]).toEqual([
    'reason: stays in the log, so it must not hold the text that is erased',
    'reason: is required',
    'containing: is too short to stand for one person',
    expect.stringContaining('needs the auditor role'),
  ]);
});
