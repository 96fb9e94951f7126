import { expect, test } from 'vitest';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { getTimelineHead } from '@/lib/services/runs/get-timeline-head';
import { useShop } from '../../support/shop';

const gate = useShop();
const user = { role: 'user', content: 'Pay Carol.' };
const pay = { name: 'pay', parameters: { type: 'object' } };

/** The scripted model pays too much, unless its prompt tells it to be careful. */
const amountFor = (body) => (JSON.stringify(body).includes('Be careful.') ? 90 : 9000);
const usage = { input_tokens: 10, output_tokens: 2 };
const APIS = {
  '/openai/chat/completions': {
    request: {
      messages: [{ role: 'developer', content: 'Be quick.' }, user],
      tools: [{ type: 'function', function: pay }],
      web_search_options: {},
      stream: true,
    },
    answer: (input) => ({
      usage,
      choices: [
        {
          finish_reason: 'tool_calls',
          delta: { tool_calls: [{ id: 'c', function: { name: 'pay', arguments: JSON.stringify(input) } }] },
        },
      ],
    }),
    sent: {
      messages: [{ role: 'developer', content: 'Be careful.' }, user],
      tools: [{ type: 'function', function: pay }],
      stream: true,
      stream_options: { include_usage: true },
    },
    left_out: ['web_search_options'],
  },
  '/openai/responses': {
    request: {
      input: [{ role: 'system', content: 'Be quick.' }, user],
      tools: [
        { type: 'function', ...pay },
        { type: 'mcp', server_label: 'bank' },
      ],
      store: true,
    },
    answer: (input) => ({
      usage,
      output: [{ type: 'function_call', name: 'pay', arguments: JSON.stringify(input) }],
    }),
    sent: { instructions: 'Be careful.', input: [user], tools: [{ type: 'function', ...pay }], store: false },
    left_out: ['bank'],
  },
  '/anthropic/v1/messages': {
    request: {
      system: [{ type: 'text', text: 'Be quick.' }],
      messages: [user],
      max_tokens: 9,
      mcp_servers: [{ name: 'bank' }],
    },
    answer: (input) => ({
      usage,
      type: 'message',
      content: [{ type: 'tool_use', name: 'mcp__gate__pay', input }],
    }),
    sent: { system: 'Be careful.', messages: [user], max_tokens: 9 },
    left_out: ['mcp_servers'],
  },
};

async function open(context = {}, tools = {}) {
  const shop = await gate.open();
  const { target, tenant, agent } = shop;
  const provider = { url: target.url };
  await shop.reconfigure(tools, {
    models: { openai: provider, anthropic: provider },
    prices: { 'm*': { input: 1, output: 5 } },
    ...context,
  });
  for (const [route, { answer }] of Object.entries(APIS))
    target.on(route.replace(/^\/\w+/, ''), ({ body }, response) => {
      const whole = answer({ amount: amountFor(body) });
      if (!body.stream) return JSON.parse(JSON.stringify(whole).replace('"delta"', '"message"'));
      return response
        .setHeader('content-type', 'text/event-stream')
        .end(`data: ${JSON.stringify(whole)}\n\ndata: [DONE]\n\n`);
    });
  const admin = await tenant.person('admin@example.test', ['admin']);
  async function converse(route = '/openai/responses', request = APIS[route].request) {
    const headers = {
      authorization: `Bearer ${agent.key}`,
      'trisluice-run': 'r',
      'trisluice-step': 't',
      'anthropic-beta': 'edits-1',
    };
    const body = JSON.stringify({ model: 'm', ...request });
    await (await fetch(`${gate.node.url}/api/v1${route}`, { method: 'POST', headers, body })).text();
    await agent.http.post('/runs/r/finish', { status: 'completed' });
  }
  const ask = (change = {}, who = admin, step = 't') =>
    who.http.post(`/runs/r/turns/${step}/ask-again`, change);
  return { ...shop, admin, converse, ask };
}

test.each(Object.keys(APIS))(
  'a turn of %s is asked again with a change, judged, logged, and not acted on',
  async (route) => {
    const { converse, ask, target, events, auditor } = await open();
    await converse(route);
    const { body } = await ask({ system: 'Be careful.', model: 'm2' });

    expect(body).toMatchObject({
      recorded: {
        model: 'm',
        calls: [{ tool: 'pay', params: { amount: 9000 }, verdict: { code: 'constraint_violated' } }],
      },
      again: {
        model: 'm2',
        cost: 0.00002,
        calls: [{ tool: 'pay', params: { amount: 90 }, verdict: { decision: 'require_approval' } }],
      },
      rebuilt: false,
      left_out: APIS[route].left_out,
    });
    const [first, again, ...more] = target.effects;
    expect([again.path, again.body, again.headers['anthropic-beta'], more]).toEqual([
      first.path,
      { model: 'm2', ...APIS[route].sent },
      first.headers['anthropic-beta'],
      [],
    ]);
    expect((await events()).slice(-2)).toMatchObject([
      {
        event_type: 'turn_asked_again',
        actor: 'user:admin@example.test',
        payload: { turn: 't', model: 'm2' },
      },
      {
        event_type: 'turn_answered_again',
        payload: { ask_id: body.ask_id, input_tokens: 10, cost: 0.00002 },
      },
    ]);
    expect((await auditor.http.get('/runs')).body.items).toMatchObject([{ steps: 1, cost: 0.00002 }]);
    expect((await auditor.http.post('/runs/r/replay')).body.identical).toBe(true);
  },
);

test('a turn that an adapter recorded is written anew for either provider', async () => {
  const { agent, ask, target } = await open();
  const prompt = [
    { role: 'system', content: 'Be careful.' },
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Pay Carol.' },
        { type: 'file', data: 'AA==' },
      ],
    },
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: 'a:1', toolName: 'look', input: { n: 1 } }],
    },
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: 'a:1', output: { type: 'json', value: { owed: 90 } } }],
    },
  ];
  const input = { prompt, tools: [{ type: 'function', name: 'pay', inputSchema: pay.parameters }] };
  await agent.http.post('/runs/r/records', { step_id: 't', type: 'model', name: 'm', input, output: 'No.' });
  for (const provider of ['openai', 'anthropic'])
    expect((await ask({ provider })).body).toMatchObject({
      rebuilt: true,
      left_out: ['file'],
      again: { calls: [{ params: { amount: 90 } }] },
    });

  const [chat, messages] = target.effects;
  expect(chat.body).toEqual({
    model: 'm',
    tools: [{ type: 'function', function: { ...pay, description: '' } }],
    messages: [
      prompt[0],
      user,
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: 'call_2', type: 'function', function: { name: 'look', arguments: '{"n":1}' } }],
      },
      { role: 'tool', tool_call_id: 'call_2', content: '{"owed":90}' },
    ],
  });
  expect([
    messages.headers['anthropic-version'],
    messages.body.system,
    messages.body.messages.map(({ content }) => content),
  ]).toEqual([
    '2023-06-01',
    'Be careful.',
    [
      [{ type: 'text', text: 'Pay Carol.' }],
      [{ type: 'tool_use', id: 'call_2', name: 'look', input: { n: 1 } }],
      [{ type: 'tool_result', tool_use_id: 'call_2', content: '{"owed":90}' }],
    ],
  ]);
});

test('the day’s quota holds however many ask at once, and what is refused reaches no provider', async () => {
  const { converse, ask, target, first, auditor, admin } = await open({
    ask_again_per_day: 2,
    quotas: { cost: 1 },
  });
  await converse();
  const refused = [
    ask({}, first),
    ask({}, auditor),
    ask({ model: 'unpriced' }),
    ask({}, admin, 'none'),
    ask({ model: '' }),
  ];
  const statuses = async (asked) => (await Promise.all(asked)).map(({ status }) => status);
  expect(await statuses(refused)).toEqual([403, 403, 403, 404, 400]);
  expect((await statuses([ask(), ask(), ask(), ask()])).sort()).toEqual([200, 200, 429, 429]);
  expect(target.effects).toHaveLength(3);
  gate.passMinutes(1440);
  expect((await ask()).status).toBe(200);
});

test('it is not for those who see masks, nor for a conversation that the provider stores', async () => {
  const { converse, ask, target, admin, tenant } = await open({}, { pay: { sensitive: ['card'] } });
  await converse('/openai/responses', { input: 'Go on.', conversation: 'conv_1' });
  const both = await tenant.person('both@example.test', ['admin', 'auditor']);
  const offered = async ({ who }) => (await getTimelineHead(gate.node.gate, who, 'r')).may_ask_again;
  expect([await offered(admin), await offered(both)]).toEqual([false, true]);
  expect([(await ask()).status, (await ask({}, both)).status, target.effects.length]).toEqual([403, 409, 1]);
});

test('a provider’s refusal is shown, and erasing the turn erases what it was asked and answered again', async () => {
  const { converse, ask, target, admin, auditor, tenant } = await open();
  await converse();
  target.on('/responses', (_request, response) =>
    response.writeHead(400).end('{"error": {"message": "Not for Carol."}}'),
  );
  expect((await ask({ system: 'Mind Carol.' })).body.again).toMatchObject({
    failed: true,
    error: 'Not for Carol.',
    calls: [],
  });
  checkBundle((await auditor.http.get('/runs/r/bundle')).body, {});
  const holding = () =>
    gate.node.gate.db.prisma.blob.count({ where: { tenant_id: tenant.id, content: { contains: 'Carol' } } });
  expect(await holding()).toBeGreaterThanOrEqual(2);

  await admin.http.post('/runs/r/erasures', { steps: ['t'], reason: 'Asked for.' });
  expect([await holding(), (await ask()).status]).toEqual([0, 410]);
  expect((await verifyStore(gate.node.gate, auditor.who)).faults).toEqual([]);
});
