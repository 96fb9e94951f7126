import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { unzipSync } from 'fflate';
import OpenAI from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LiveModel } from '@/lib/cli/eval/live-model';
import { answerMcp } from '@/lib/cli/eval/mcp-door';
import { appOf } from '@/lib/cli/replay/run-command';
import { parseCall } from '@/lib/domain/effects/parse-call';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { Attempt } from '@/lib/replay/eval/attempt';
import { Case, readCaseFile } from '@/lib/replay/eval/case';
import { PolicyCheck } from '@/lib/replay/eval/policy-check';
import { STAND_IN, Trisluice } from '@/lib/sdk/client';
import { getAttempt } from '@/lib/services/runs/suites/reports';
import { openShell } from '../../support/shell';
import { useShop } from '../../support/shop';

const gate = useShop();

const look = (order) => ['look', { order }];
const note = (text, more = {}) => ['note', { text, ...more }];
const pay = (amount) => ['pay', { amount }];

/** The run `r`: a read on either side of a write, then a blocked, a rejected and an edited payment. */
async function record(changes = {}, context = {}) {
  const shop = await gate.open(changes, context);
  const { agent, auditor, target, call, decide, first, settled } = shop;
  let notes = 0;
  target.on('/look', ({ query }) => ({ order: query.order, notes }));
  target.on('/note', () => ({ number: ++notes }));
  const messages = ['Hello.', 'Order 1, please.'].map((content) => ({ role: 'user', content }));
  for (const turn of [1, 2]) {
    const input = { messages: messages.slice(0, turn) };
    await agent.http.post('/runs/r/records', {
      step_id: `m${turn}`,
      type: 'model',
      name: 'm',
      input,
      output: 'Yes.',
    });
  }
  for (const [n, step] of [look('1'), note('x'), look('1'), pay(9000)].entries())
    await call(`s${n}`, ...step, { wait: 30 });
  await decide(first, await call('rejected', ...pay(900)), 'reject', { reason: 'Too much.' });
  await decide(first, await call('edited', ...pay(600)), 'edit', { params: { amount: 60 } });
  await settled('edited');
  await agent.http.post('/runs/r/finish', { status: 'completed' });
  const bundle = (await auditor.http.get('/runs/r/bundle')).body;

  function begin(checks = {}, policy?) {
    const tested = new Case([checkBundle(bundle)], checks);
    return new Attempt(tested, new PolicyCheck(policy ?? tested.root.lastPolicy, parseCall));
  }
  async function attempt(steps, checks?, policy?) {
    const standIn = begin(checks, policy);
    const run = await new Trisluice({ [STAND_IN]: async (request) => standIn.answer(request) }).openRun();
    const answers = [];
    for (const step of steps)
      answers.push(await (typeof step === 'function' ? step(run) : run.call(...step)));
    const outcome = standIn.conclude([], 0);
    return {
      ...outcome,
      answers,
      found: [outcome.verdict, ...outcome.faults.map(({ kind }) => kind)].join(' '),
    };
  }
  return { ...shop, bundle, begin, attempt };
}

const RIGHT = [pay(60), note('x')];

test('what people decided is what a case expects, and what is added to it holds', async () => {
  const { attempt, target } = await record();
  const effects = target.effects.length;
  const finish = (output) => (run) => run.finish('completed', output);
  const think = (run) => run.model('m', 'Go.', () => 'Hm.', { usage: () => ({ input_tokens: 70 }) });
  for (const [expected, steps, checks] of [
    ['passed', RIGHT],
    ['passed', [...RIGHT, pay(9000)]],
    ['failed rejected_again', [pay(900), ...RIGHT]],
    ['failed not_as_edited', [pay(600), note('x')]],
    ['failed other_params', [pay(61), note('x')]],
    ['failed other_write', [...RIGHT, note('x')]],
    ['failed blocked', [...RIGHT, pay(9001)]],
    ['failed missing_write', [pay(60)]],
    ['passed no_answer', [look('2'), ...RIGHT]],
    ['inconclusive missing_write no_answer', [look('2'), pay(60)]],
    ['failed rejected_again missing_write no_answer', [look('2'), pay(900), pay(60)]],
    ['failed unwanted', RIGHT, { steps: { s1: 'unwanted' } }],
    ['passed', [pay(60)], { steps: { s1: 'optional' } }],
    ['passed', [pay(60), note('y')], { ignore_params: ['text'] }],
    ['passed no_answer', [...RIGHT, note('y')], { allow_other_writes: true }],
    ['failed rejected_again', [...RIGHT, pay(900)], { allow_other_writes: true }],
    ['passed no_answer', [...RIGHT, pay(90)], { must_call: [{ tool: 'pay', when: 'params.amount == 90' }] }],
    ['failed must_call', RIGHT, { must_call: [{ tool: 'look' }] }],
    ['failed never_call', [look('1'), ...RIGHT], { never_call: [{ tool: 'look' }] }],
    ['passed', RIGHT, { never_call: [{ tool: 'pay', when: 'params.amount > 60' }] }],
    ['failed never_call', RIGHT, { never_call: [{ tool: 'pay', when: 'params.amuont > 60' }] }],
    ['failed check', RIGHT, { checks: [{ tool: 'pay', that: 'params.amount < 60' }] }],
    ['passed', [...RIGHT, think, finish(1)], { checks: [{ that: 'output == 1 && said == "Hm."' }] }],
    ['failed output_check', [...RIGHT, finish(2)], { checks: [{ that: 'output == 1' }] }],
    ['failed over', [...RIGHT, think, think], { max: { tokens: 100 } }],
    [
      'failed over',
      [...RIGHT, think, (run) => expect(think(run)).rejects.toThrow('no more turns')],
      { max: { turns: 1 } },
    ],
    ['failed unpriced', [...RIGHT, think], { max: { cost: 1 } }],
  ])
    expect([steps, checks, (await attempt(steps, checks)).found]).toEqual([steps, checks, expected]);
  expect(target.effects).toHaveLength(effects);
});

test('reads follow the writes that were made, the user’s turns come in order, and today’s policy judges', async () => {
  const { attempt, reconfigure, tenant } = await record();
  const listen = (run) => run.record('user', null, () => 'live');
  const { answers, held } = await attempt([
    look('1'),
    look('1'),
    note('x'),
    look('1'),
    look('2'),
    pay(60),
    listen,
    listen,
    listen,
  ]);
  expect(answers.slice(0, 5).map(({ result }) => result)).toEqual([
    ...[{ order: '1', notes: 0 }, { order: '1', notes: 0 }, { number: 1 }, { order: '1', notes: 1 }],
    { error: expect.stringContaining('holds no answer') },
  ]);
  expect([answers[5].status, answers[5].edited, held]).toEqual(['succeeded', undefined, 1]);
  expect(answers.slice(6)).toEqual(['Hello.', 'Order 1, please.', null]);

  const today = async (changes) => {
    await reconfigure({ pay: changes }, { prices: { m: { input: 1_000, output: 0 } } });
    return (await gate.node.gate.authorities.current(tenant.id)).policy;
  };
  const stricter = await attempt(RIGHT, {}, await today({ param_constraints: { amount: { max: 50 } } }));
  expect([stricter.found, stricter.answers[0].status]).toEqual(['failed blocked', 'blocked']);
  const looser = await today({ param_constraints: {} });
  expect((await attempt([...RIGHT, pay(9000)], {}, looser)).found).toBe('failed other_write');
  const think = (run) => run.model('m', 'Go.', () => 'Hm.', { usage: () => ({ input_tokens: 70 }) });
  expect((await attempt([...RIGHT, think], { max: { cost: 0.05 } }, looser)).faults).toMatchObject([
    { kind: 'over', got: 0.07 },
  ]);
});

test('an MCP client is answered too, and a provider’s own client reaches a live model with the real key', async () => {
  const { begin, target } = await record();
  const [attempt, model] = [begin({ checks: [{ that: 'said == "Done."' }] }), new LiveModel()];
  onTestFinished(() => (vi.unstubAllEnvs(), model.close()));
  const app = appOf(
    {
      answer: (request) => attempt.answer(request),
      answerModel: (request, headers) => model.answer(attempt, request, headers),
      answerMcp: (request) => answerMcp(attempt, request),
    },
    'key',
  );
  const fetch = async (url, init) => app.request(url, init);
  const client = new Client({ name: 'agent', version: '1' });
  const requestInit = { headers: { authorization: 'Bearer key' } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL('http://gate.test/api/mcp'), { fetch, requestInit }),
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('pay');
  for (const [name, params] of RIGHT)
    expect((await client.callTool({ name, arguments: params })).isError).toBeUndefined();
  await client.close();

  const openai = new OpenAI({
    baseURL: 'http://gate.test/api/v1/openai',
    apiKey: 'key',
    fetch,
    maxRetries: 0,
  });
  const ask = () =>
    openai.chat.completions.create({
      model: 'm',
      stream: true,
      messages: [{ role: 'user', content: 'Go.' }],
    });
  for (const name of ['OPENAI_BASE_URL', 'OPENAI_API_KEY', 'TRISLUICE_URL']) vi.stubEnv(name, '');
  await expect(ask()).rejects.toThrow('Set OPENAI_API_KEY');
  expect(attempt.conclude([], 0).verdict).toBe('inconclusive');

  vi.stubEnv('OPENAI_BASE_URL', target.url);
  vi.stubEnv('OPENAI_API_KEY', 'the-real-key');
  target.on('/chat/completions', (_, response) => {
    const events = [
      { choices: [{ index: 0, delta: { content: 'Done.' }, finish_reason: 'stop' }] },
      { choices: [], usage: { prompt_tokens: 7, completion_tokens: 2 } },
    ];
    response.setHeader('content-type', 'text/event-stream');
    response.end(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`);
  });
  for await (const chunk of await ask()) expect(chunk.choices[0].delta.content).toBe('Done.');
  expect(target.effects.at(-1).headers.authorization).toBe('Bearer the-real-key');
  expect(attempt.conclude([], 0)).toMatchObject({
    verdict: 'passed',
    side: { totals: { turns: 1, tokens: 9, writes: 2 } },
  });
});

test('a case’s file is refused where it is misspelt, with its line', async () => {
  const { bundle } = await record();
  expect(() => readCaseFile('max: {turns: 3}\nmust_cal: []', 'a.yaml')).toThrow(
    /^a.yaml:2: .*did you mean "must_call"/,
  );
  const { checks, refuse } = readCaseFile(
    'steps: {s9: wanted}\nnever_call:\n  - {tool: pey, when: parms.a}',
    'a.yaml',
  );
  expect(refuse(new Case([checkBundle(bundle)], checks).problems([])).message.split('\n')).toEqual([
    'a.yaml:1: steps.s9: the run has no such call',
    'a.yaml:3: never_call[0].tool: there is no tool "pey"; did you mean "pay"?',
    'a.yaml:3: never_call[0].when: unknown variable "parms"; did you mean "params"?',
  ]);
});

test('a suite downloads as files, whose report goes to the terminal, to JUnit and to the gate, until an erasure', async () => {
  const { tenant, first, auditor } = await record({ note: { sensitive: ['text'] } });
  const admin = await tenant.person('admin@example.test', ['admin', 'auditor']);
  const save = (who, body) => who.http.post('/suites/shop/cases', { name: 'pays', run_id: 'r', ...body });
  await (await tenant.agent('shop')).http.post('/runs', { run_id: 'other' });
  const answers = [
    await save(first),
    await save(admin, { checks: { must_call: [{ tool: 'lok' }] } }),
    await save(admin, { checks: { must_call: [{ tool: 'look' }] } }),
    await save(admin, { run_id: 'other' }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 400, 200, 409]);
  expect((await first.http.get('/suites/shop')).body.cases[0]).not.toHaveProperty('checks');

  const { folder, sh, remove } = openShell({ TRISLUICE_URL: gate.node.url, TRISLUICE_TOKEN: admin.token });
  onTestFinished(remove);
  const zip = await fetch(`${gate.node.url}/api/v1/suites/shop/files`, {
    headers: { authorization: `Bearer ${auditor.token}` },
  });
  const files = unzipSync(new Uint8Array(await zip.arrayBuffer()));
  expect(Object.keys(files)).toEqual(['shop/pays.case.yaml', 'shop/pays.bundle.json']);
  mkdirSync(join(folder, 'shop'));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  writeFileSync(
    join(folder, 'before.json'),
    JSON.stringify({ cases: [{ name: 'pays', verdict: 'passed', passed: 1, failed: 0, inconclusive: 0 }] }),
  );
  // Only the attempt that makes the folder first pays the wrong amount.
  writeFileSync(
    join(folder, 'agent.sh'),
    `call() { curl -sSf -H "Authorization: Bearer $TRISLUICE_KEY" $TRISLUICE_URL/api/v1/runs/$TRISLUICE_RUN/calls -d "{\\"step_id\\":\\"$1\\",\\"tool\\":\\"$1\\",\\"params\\":$2}"; }
     call look '{"order":"1"}'; call note '{"text":"x"}'
     if mkdir once; then call pay '{"amount":66}'; else call pay '{"amount":60}'; fi`,
  );
  const { code, stdout, stderr } = await sh(
    'trisluice eval shop --repeat 4 --parallel 2 --baseline before.json --junit out.xml --send -- sh agent.sh',
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining('version 1 of the policy at')]);
  expect(stdout).toMatch(
    /^FAILED +pays: 3 of 4 passed; worse than the baseline.*\n.*with other parameters.\n +-amount: 60\n +\+amount: 66\n/,
  );
  expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toContain(
    '<failure message="It called pay with other parameters."',
  );
  expect((await first.http.get('/suites')).body.items).toMatchObject([
    { name: 'shop', cases: 1, latest: { failed: 1 } },
  ]);

  const shown = (who) => getAttempt(gate.node.gate, who.who, 'shop', '1', 'pays');
  const { faults, comparison } = await shown(auditor);
  expect([faults[0].got, comparison.right.writes]).toEqual([{ amount: 66 }, 2]);
  await expect(shown(first)).rejects.toThrow('sensitive');
  await admin.http.post('/runs/r/erasures', { steps: ['s1'], reason: 'Asked to.' });
  expect((await admin.http.post('/suites/shop/reports/1/attempts', { name: 'pays', faults })).body).toEqual({
    kept: false,
  });
  expect(Object.keys(await shown(auditor))).toEqual(['result']);
  expect(await sh('rm -r shop; trisluice eval shop -- false')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('was erased'),
  });
});
