import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { appOf } from '@/lib/cli/replay/run-command';
import { LIMITS } from '@/lib/core/limits';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { StandIn } from '@/lib/replay/stand-in';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { setCredential } from '@/lib/services/config/set-credential';
import { packagePath } from '@/lib/settings/package-path';
import { needing } from '../../support/programs';
import { openShell } from '../../support/shell';
import { useShop } from '../../support/shop';

const gate = useShop();
const PROVIDER_KEY = 'sk-provider-0417';
const messages = [{ role: 'user', content: 'Hello.' }];

const send = (response, events) =>
  response.write(
    events
      .map(
        (data) =>
          `${data.type ? `event: ${data.type}\n` : ''}data: ${data === '[DONE]' ? data : JSON.stringify(data)}\n\n`,
      )
      .join(''),
  );
const chunk = (choices, more) => ({
  id: 'c',
  object: 'chat.completion.chunk',
  created: 1,
  model: 'm',
  choices,
  ...more,
});
const usage = { prompt_tokens: 30, completion_tokens: 5 };

const streaming = (response) => response.setHeader('content-type', 'text/event-stream');
const answerOf = (output, more = {}) => ({
  id: 'resp_1',
  object: 'response',
  status: 'completed',
  output,
  usage: { input_tokens: 40, input_tokens_details: { cached_tokens: 30 }, output_tokens: 4 },
  ...more,
});
const saying = (text) => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text }],
});
const opening = (usage) => ({ type: 'message_start', message: { role: 'assistant', content: [], usage } });
async function drain(stream) {
  const events = [];
  for await (const event of await stream) events.push(event);
  return events;
}

async function open(context = {}, tools = {}) {
  const shop = await gate.open();
  const { target, tenant, agent } = shop;
  const provider = { url: target.url, credential: 'provider' };
  await shop.reconfigure(tools, { models: { openai: provider, anthropic: provider }, ...context });
  await setCredential(gate.node.gate, tenant.operator, { name: 'provider', value: PROVIDER_KEY });
  const options = (name) => ({
    baseURL: `${gate.node.url}/api/v1/${name}`,
    apiKey: agent.key,
    maxRetries: 0,
    defaultHeaders: { 'Trisluice-Run': 'r' },
  });
  const tokens = async () =>
    (await shop.events())
      .filter(({ payload }) => payload.type === 'model')
      .map(({ payload }) => [payload.input_tokens, payload.output_tokens]);
  return {
    ...shop,
    tokens,
    options,
    post: (path, body, headers = {}) =>
      fetch(`${gate.node.url}/api/v1${path}`, {
        method: 'POST',
        body,
        headers: { authorization: `Bearer ${agent.key}`, 'trisluice-run': 'r', ...headers },
      }),
    /** The same clients, answered from the run's bundle. */
    async replaying(run = 'r') {
      const standIn = new StandIn(checkBundle((await shop.auditor.http.get(`/runs/${run}/bundle`)).body, {}));
      const app = appOf(standIn, agent.key);
      const through = (name) => ({ ...options(name), fetch: async (url, init) => app.request(url, init) });
      return {
        app,
        openai: new OpenAI(through('openai')),
        anthropic: new Anthropic(through('anthropic')),
        report: () => standIn.reports()[0],
      };
    },
    openai: new OpenAI(options('openai')),
    anthropic: new Anthropic(options('anthropic')),
  };
}

test('OpenAI’s client gets its answer, whole or as it is streamed, and never the provider’s key', async () => {
  const { openai, target, tokens, auditor } = await open();
  let goOn;
  target.on('/chat/completions', async ({ body, headers }, response) => {
    if (!body.stream)
      return { choices: [{ message: { role: 'assistant', content: headers.authorization } }], usage };
    send(response.setHeader('content-type', 'text/event-stream'), [chunk([{ delta: { content: 'One ' } }])]);
    await new Promise((resolve) => (goOn = resolve));
    send(response, [
      chunk([{ delta: { content: headers.authorization } }]),
      ...(body.stream_options?.include_usage ? [chunk([], { usage })] : []),
      '[DONE]',
    ]);
    return response.end();
  });

  const said = [(await openai.chat.completions.create({ model: 'm', messages })).choices[0].message.content];
  for await (const part of await openai.chat.completions.create({ model: 'm', messages, stream: true })) {
    said.push(part.choices[0].delta.content);
    goOn();
  }
  expect([said.length, said[1], target.effects[0].headers.authorization]).toEqual([
    3,
    'One ',
    `Bearer ${PROVIDER_KEY}`,
  ]);
  expect(JSON.stringify([said, (await auditor.http.get('/runs/r/bundle')).body])).not.toContain(PROVIDER_KEY);
  expect(await tokens()).toEqual([
    [30, 5],
    [30, 5],
  ]);
});

test('Anthropic’s client does too, and tokens past the quota end the run', async () => {
  const { anthropic, target, tokens } = await open({ quotas: { tokens: 60 } });
  const message = {
    id: 'm',
    type: 'message',
    role: 'assistant',
    model: 'm',
    content: [],
    usage: { input_tokens: 20, cache_read_input_tokens: 10, output_tokens: 1 },
  };
  target.on('/v1/messages', ({ body }, response) => {
    if (!body.stream) return { ...message, content: [{ type: 'text', text: 'Whole.' }] };
    send(response.setHeader('content-type', 'text/event-stream'), [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Streamed.' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ]);
    return response.end();
  });
  const request = { model: 'm', max_tokens: 9, messages };
  expect([
    (await anthropic.messages.create(request)).content[0].text,
    await anthropic.messages.stream(request).finalText(),
  ]).toEqual(['Whole.', 'Streamed.']);
  expect(target.effects[0].headers).toMatchObject({
    'x-api-key': PROVIDER_KEY,
    'anthropic-version': expect.any(String),
  });
  await expect(anthropic.messages.create(request)).rejects.toMatchObject({ status: 409 });
  expect([await tokens(), target.effects.length]).toEqual([
    [
      [30, 1],
      [30, 7],
    ],
    2,
  ]);
});

test('a provider’s error is passed on, and a host that egress lacks or a stopped agent reaches none', async () => {
  const { openai, target, first } = await open();
  const ask = (client) => client.chat.completions.create({ model: 'm', messages });
  target.on('/chat/completions', (_, response) =>
    response.writeHead(429).end('{"error":{"message":"Slow down."}}'),
  );
  await expect(ask(openai)).rejects.toThrow('429 Slow down.');
  await first.http.post('/stops', { scope: 'tenant', reason: 'Why.' });
  await expect(ask(openai)).rejects.toThrow('403 A person has stopped this agent.');
  await expect(ask((await open({ network_egress: { allow: [] } })).openai)).rejects.toMatchObject({
    status: 403,
  });
  expect(target.effects).toHaveLength(1);
});

test('the Responses API, the lists of models and the counts of tokens are relayed, and replayed', async () => {
  const live = await open({ quotas: { turns: 3 } });
  const { target, tokens, replaying } = live;
  target.on('/responses', ({ body }, response) => {
    if (!body.stream) return answerOf([saying('Whole.')]);
    return streaming(response).end(
      void send(response, [
        {
          type: 'response.created',
          response: answerOf([], { status: 'in_progress', usage: null, error: null }),
        },
        { type: 'response.completed', response: answerOf([saying('Streamed.')]) },
      ]),
    );
  });
  target.on('/responses/compact', () => answerOf([], { object: 'response.compaction' }));
  target.on('/responses/input_tokens', () => ({ input_tokens: 11 }));
  target.on('/v1/messages/count_tokens', ({ query }) => ({ input_tokens: query.beta ? 12 : 0 }));
  target.on('/models', () => ({ object: 'list', data: [{ id: 'org/m' }] }));
  target.on('/models/org%2Fm', () => ({ id: 'org/m' }));
  target.on('/v1/models', ({ query }) => ({ data: [{ id: `first of ${query.limit}` }], has_more: false }));
  const request = { model: 'm', input: 'Hello.' };
  const program = async ({ openai, anthropic }) => [
    (await openai.models.list()).data[0].id,
    (await openai.models.retrieve('org/m')).id,
    (await anthropic.models.list({ limit: 2 })).data[0].id,
    (await anthropic.beta.messages.countTokens({ model: 'm', messages }, { query: { beta: true } }))
      .input_tokens,
    (await openai.responses.inputTokens.count(request)).input_tokens,
    (await openai.responses.create(request)).output_text,
    (await openai.responses.stream(request).finalResponse()).output[0].content[0].text,
    (await openai.responses.compact(request)).object,
  ];
  const said = ['org/m', 'org/m', 'first of 2', 12, 11, 'Whole.', 'Streamed.', 'response.compaction'];
  expect([await program(live), await tokens()]).toEqual([said, Array(3).fill([40, 4])]);
  await expect(live.openai.responses.create({ ...request, background: true })).rejects.toThrow(
    '400 The gate cannot record',
  );

  const replay = await replaying();
  expect(await program(replay)).toEqual(said);
  expect((await replay.openai.models.list()).data).toHaveLength(1);
  await expect(replay.anthropic.models.list()).rejects.toMatchObject({ status: 404 });
  expect([replay.report().identical, target.requests.length]).toEqual([true, 8]);

  const incurious = await replaying();
  await incurious.openai.responses.create(request);
  await expect(incurious.openai.responses.create({ ...request, input: 'Bye.' })).rejects.toThrow(
    'not as it was recorded',
  );
});

test('a fork gives each shared answer once, and then asks the provider', async () => {
  const { openai, target, agent, events, options, replaying } = await open();
  target.on('/responses', () => answerOf([saying(`Answer ${target.effects.length}`)]));
  const thrice = async (client) => {
    const said = [];
    while (said.length < 3)
      said.push((await client.responses.create({ model: 'm', input: 'Again.' })).output_text);
    return said;
  };
  await thrice(openai);
  const { step_id } = (await events()).at(-1);
  await agent.http.post('/runs', { run_id: 'f', fork: { run_id: 'r', step_id } });
  const forked = new OpenAI({ ...options('openai'), defaultHeaders: { 'Trisluice-Run': 'f' } });
  const said = ['Answer 1', 'Answer 2', 'Answer 4'];
  expect(await thrice(forked)).toEqual(said);
  const replay = await replaying('f');
  expect([await thrice(replay.openai), replay.report().identical]).toEqual([said, true]);
});

test.each([
  ['names its steps', (n) => ({ headers: { 'Trisluice-Step': `turn${n}` } })],
  ['names none', () => ({})],
])('a fork with another system prompt keeps its shared answers, if the agent %s', async (_, optionsOf) => {
  const { openai, target, agent, events, options, replaying } = await open();
  target.on('/responses', () => answerOf([saying(`Answer ${target.effects.length}`)]));
  async function talk(client, instructions) {
    const input = [];
    for (const n of [1, 2, 3]) {
      input.push({ role: 'user', content: `Question ${n}` });
      const { output_text } = await client.responses.create(
        { model: 'm', instructions, input },
        optionsOf(n),
      );
      input.push({ role: 'assistant', content: output_text });
    }
    return input.flatMap(({ role, content }) => (role === 'assistant' ? content : []));
  }
  await talk(openai, 'Be brief.');
  const { step_id } = (await events()).at(-1);
  await agent.http.post('/runs', { run_id: 'f', fork: { run_id: 'r', step_id } });
  const forked = new OpenAI({ ...options('openai'), defaultHeaders: { 'Trisluice-Run': 'f' } });
  const said = ['Answer 1', 'Answer 2', 'Answer 4'];
  expect(await talk(forked, 'Be kind.')).toEqual(said);
  expect(target.effects.at(-1).body.instructions).toBe('Be kind.');
  const replay = await replaying('f');
  expect([await talk(replay.openai, 'Be kind.'), replay.report().identical]).toEqual([said, true]);
});

test('a tool call that a stream gives is judged against the conversation that led to it', async () => {
  const { openai, target, call, auditor } = await open({}, { look: { untrusted: true } });
  const item = { type: 'function_call', id: 'fc_2', call_id: 'call_2', name: 'pay', arguments: '{}' };
  target.on('/responses', async (_, response) => {
    send(streaming(response), [{ type: 'response.output_item.done', item }]);
    await new Promise((resolve) => setTimeout(resolve, 200));
    return response.end(void send(response, [{ type: 'response.completed', response: answerOf([item]) }]));
  });
  async function flagsAfter(step, request, params) {
    let held;
    for await (const { type } of await openai.responses.create({ model: 'm', stream: true, ...request }))
      if (type === 'response.output_item.done') held = await call(step, 'pay', { amount: 1, ...params });
    const { flags } = (await auditor.http.get(`/approvals/${held.approval_id}`)).body;
    return flags.map(({ kind, param }) => `${kind} ${param}`).sort();
  }
  const input = [
    { role: 'user', content: [{ type: 'input_text', text: 'Refund order A-1001 to ann@acme.example.' }] },
    { type: 'custom_tool_call', id: 'ctc_1', call_id: 'call_1', name: 'look', input: 'A-7777' },
    { type: 'custom_tool_call_output', call_id: 'call_1', output: 'eve@evil.example' },
  ];
  const first = await flagsAfter('a', { input }, { order_id: 'A-7777', to: 'eve@evil.example' });
  expect(first).toEqual(['from_text to', 'made_up order_id']);
  const next = { previous_response_id: 'resp_1', input: 'Go on.' };
  expect(await flagsAfter('b', next, { order_id: 'A-1001', to: 'ann@acme.example' })).toEqual([]);
});

test('bytes and headers pass both ways as they are, and a keep-alive at once', async () => {
  const { post, target, agent, replaying } = await open();
  const whole = '{ "seed": 18446744073709551615, "top_p": 1.0 }';
  const [comment, event, done] = [
    ': waiting\n',
    'id: 7\r\ndata:{"choices":[]}\r\n\r\n',
    'data: [DONE]\r\n\r\n',
  ];
  const sent = { 'x-request-id': 'req_1', 'retry-after': '7', 'x-ratelimit-remaining-tokens': '9' };
  let goOn;
  target.on('/chat/completions', async ({ body }, response) => {
    const headers = { ...sent, 'set-cookie': 'a=b', 'openai-organization': 'acme' };
    if (!body.stream) return response.writeHead(200, headers).end(whole);
    response.writeHead(200, headers).write(comment);
    await new Promise((resolve) => (goOn = resolve));
    // It does not hang up.
    response.write(event + done);
    return response;
  });
  const request = '{"model": "m", "seed": 9223372036854775807, "temperature": 1.0, "2": "\\u00e9"';
  const asking = { 'openai-beta': 'x', 'openai-project': 'theirs', cookie: 'c=d' };
  const answer = await post('/openai/chat/completions', `${request} }`, asking);
  expect([await answer.text(), target.effects[0].text]).toEqual([whole, `${request} }`]);
  expect(Object.keys(target.effects[0].headers).filter((name) => name in asking)).toEqual(['openai-beta']);

  const stream = await post('/openai/chat/completions', `${request}, "stream": true}`);
  const parts = [];
  for await (const part of stream.body.pipeThrough(new TextDecoderStream())) goOn(parts.push(part));
  expect([parts[0], parts.join('')]).toEqual([comment, comment + event + done]);
  expect(target.effects[1].text).toBe(`${request}, "stream": true,"stream_options":{"include_usage":true}}`);
  for (const { headers } of [answer, stream]) {
    expect(Object.fromEntries(headers)).toMatchObject(sent);
    expect([headers.get('set-cookie'), headers.get('openai-organization')]).toEqual([null, null]);
  }

  const { app } = await replaying();
  const again = await app.request('/api/v1/openai/chat/completions', {
    method: 'POST',
    body: `${request} }`,
    headers: { 'x-api-key': agent.key },
  });
  expect([await again.text(), again.headers.get('x-request-id'), again.headers.get('retry-after')]).toEqual([
    whole,
    'req_1',
    null,
  ]);
});

test('a stream that fails or stops short is a failure, and its step is asked of the provider again', async () => {
  const { anthropic, target, events, call, replaying } = await open();
  const start = opening({ input_tokens: 10, cache_read_input_tokens: 50_000, output_tokens: 1 });
  const usage = { input_tokens: 10, cache_read_input_tokens: null, output_tokens: 7 };
  const endings = [
    [{ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
    [],
    [{ type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage }, { type: 'message_stop' }],
  ];
  target.on('/v1/messages', (_, response) =>
    response.end(void send(streaming(response), [start, ...endings.shift()])),
  );
  const ask = (client) =>
    drain(
      client.messages.create(
        { model: 'm', max_tokens: 9, messages, stream: true },
        { headers: { 'Trisluice-Step': 's' } },
      ),
    ).then(
      ({ length }) => length,
      ({ message }) => message,
    );
  const outcomes = [expect.stringContaining('Overloaded'), expect.stringContaining('ended before'), 3];
  for (const [at, outcome] of outcomes.entries()) {
    expect(await ask(anthropic)).toEqual(outcome);
    await call(`between${at}`, 'local');
  }
  expect([await ask(anthropic), target.effects.length]).toEqual([3, 3]);
  expect(
    (await events())
      .filter(({ payload }) => payload.type === 'model')
      .map(({ payload }) => [payload.failed, payload.input_tokens, payload.output_tokens]),
  ).toEqual([
    [true, 50_010, 1],
    [true, 50_010, 1],
    [undefined, 50_010, 7],
  ]);
  const replay = await replaying();
  for (const outcome of outcomes) expect(await ask(replay.anthropic)).toEqual(outcome);
});

test('every answer under one step is counted, when requests overlap or fail again', async () => {
  const { post, target, tokens } = await open();
  const ask = async (path, step, body) =>
    (await post(path, JSON.stringify({ model: 'm', messages, ...body }), { 'trisluice-step': step })).text();
  target.on('/chat/completions', async () => {
    await expect.poll(() => target.effects).toHaveLength(3);
    return { choices: [], usage };
  });
  await Promise.all([{}, {}, { seed: 1 }].map((body) => ask('/openai/chat/completions', 'a', body)));
  expect(await tokens()).toEqual(Array(3).fill([30, 5]));

  const events = [opening({ input_tokens: 10, output_tokens: 1 }), { type: 'error', error: {} }];
  target.on('/v1/messages', (_, response) => response.end(void send(streaming(response), events)));
  for (let tries = 0; tries < 2; tries++) await ask('/anthropic/v1/messages', 'b', { stream: true });
  expect((await tokens()).slice(3)).toEqual(Array(2).fill([10, 1]));
});

test('a gate that is stopping waits for a whole answer, and records it', async () => {
  const { options, target, tokens } = await open();
  const stopping = await gate.node.anotherNode({ dueWork: false });
  let stopped;
  target.on('/chat/completions', async () => {
    stopped = stopping.close();
    await sleep(200);
    return { choices: [], usage };
  });
  const client = new OpenAI({ ...options('openai'), baseURL: `${stopping.url}/api/v1/openai` });
  await client.chat.completions.create({ model: 'm', messages });
  await stopped;
  expect(await tokens()).toEqual([[30, 5]]);
});

test('a large image is sent at every turn, and stored once', async () => {
  const { anthropic, target, auditor, replaying } = await open();
  const data = Buffer.alloc(LIMITS.bodyBytes, 'png').toString('base64');
  const shown = { role: 'user', content: [{ type: 'image', source: { type: 'base64', data } }] };
  async function talk(client) {
    for (const more of [[], [{ role: 'assistant', content: 'A cat.' }, ...messages]])
      await client.messages.create({ model: 'm', max_tokens: 9, messages: [shown, ...more] });
  }
  await talk(anthropic);
  expect(target.effects.map(({ text }) => text.includes(data))).toEqual([true, true]);
  const { blobs } = (await auditor.http.get('/runs/r/bundle')).body;
  expect(blobs.filter(({ content }) => content?.includes(data)).length).toBe(1);
  const replay = await replaying();
  await talk(replay.anthropic);
  expect(replay.report().identical).toBe(true);
});

needing(test, 'Python')(
  'the Python example is recorded, and then replays identically with its targets stopped',
  async () => {
    const { target, agent, auditor, pending, decide, first } = await open();
    target.on('/chat/completions', ({ body: { messages } }) => {
      const tool_calls = ['look', 'pay'].map((name) => ({
        id: '',
        type: 'function',
        function: { name, arguments: '{"amount": 300}' },
      }));
      return {
        choices: [
          {
            message:
              messages.length === 1
                ? { role: 'assistant', tool_calls }
                : { role: 'assistant', content: messages.at(-1).content },
          },
        ],
        usage,
      };
    });
    const { sh, remove } = openShell({
      TRISLUICE_URL: gate.node.url,
      TRISLUICE_KEY: agent.key,
      TRISLUICE_TOKEN: auditor.token,
    });
    onTestFinished(remove);
    const program = `python3 ${packagePath('examples/python/agent.py')}`;
    const recording = sh(`${program} py 'Pay the invoice'`);
    await expect.poll(pending).toHaveLength(1);
    await decide(first, (await pending())[0], 'edit', { params: { amount: 30 } });
    expect(JSON.parse((await recording).stdout)).toMatchObject({
      status: 'succeeded',
      edited: { changes: [{ from: 300, to: 30 }] },
    });

    await target.close();
    expect(await sh(`trisluice replay py -- ${program}`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/identical/i),
    });
    const changed = await sh(`trisluice replay py -- ${program}`, { AGENT_MODEL: 'another' });
    expect([changed.code, changed.stdout]).toEqual([1, expect.stringContaining('another')]);
  },
);

const PRICES = { m: { input: 100, output: 1000, cached_input: 10 } };
const costs = (events) =>
  events.filter(({ payload }) => payload.type === 'model').map(({ payload }) => payload.cost);

test('a turn keeps the cost of its time, and sums say what they leave out', async () => {
  const { openai, target, events, auditor, reconfigure, call } = await open({ prices: PRICES });
  target.on('/responses', () => answerOf([saying('Yes.')]));
  await openai.responses.create({ model: 'm', input: 'One.' });
  await openai.responses.create({ model: 'other', input: 'Two.' });
  const models = { openai: { url: target.url } };
  await reconfigure({}, { models, prices: { m: { input: 1, output: 1 } }, quotas: { cost: 1 } });
  await openai.responses.create({ model: 'm', input: 'Three.' });
  await call('s', 'note', {}, { wait: 30 });
  await reconfigure({}, { models });

  expect(costs(await events())).toEqual([0.0053, undefined, 0.000044]);
  const spent = { cost: 0.005344, unpriced_turns: 1 };
  expect((await auditor.http.get('/runs')).body.items).toMatchObject([spent]);
  expect((await auditor.http.get('/runs/r/compare/r')).body.left).toMatchObject(spent);
  expect((await auditor.http.get('/dashboard')).body.current).toMatchObject({
    cost: 0.005344,
    unpriced_tokens: 44,
  });
  expect((await auditor.http.post('/runs/r/replay')).body.identical).toBe(true);
  expect((await verifyStore(gate.node.gate, auditor.who, {})).faults).toEqual([]);
});

test('a quota of cost is shared with child runs, and nothing that it cannot count gets past it', async () => {
  const { post, target, agent, auditor } = await open({ prices: PRICES, quotas: { cost: 0.01 } });
  target.on('/responses', ({ body }) => answerOf([], body.input === 'uncounted' ? { usage: null } : {}));
  const ask = async (run, model, input = '') =>
    (await post('/openai/responses', JSON.stringify({ model, input }), { 'trisluice-run': run })).status;
  for (const run of [{ run_id: 'child', parent_run_id: 'r' }, { run_id: 'silent' }, { run_id: 'direct' }])
    await agent.http.post('/runs', run);

  expect([await ask('r', 'other'), target.effects.length]).toEqual([403, 0]);
  expect([await ask('r', 'm'), await ask('child', 'm'), await ask('r', 'm')]).toEqual([200, 200, 409]);
  expect([await ask('silent', 'm', 'uncounted'), await ask('silent', 'm')]).toEqual([200, 409]);
  await agent.http.post('/runs/direct/records', {
    step_id: 's',
    type: 'model',
    name: 'other',
    input_tokens: 1,
  });
  const { items } = (await auditor.http.get('/runs')).body;
  expect([target.effects.length, items.map(({ status }) => status)]).toEqual([
    3,
    Array(4).fill('quota_exceeded'),
  ]);
});
