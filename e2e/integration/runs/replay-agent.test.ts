import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { streamText } from 'ai';
import { MockLanguageModelV3, simulateReadableStream } from 'ai/test';
import { recordModel } from 'trisluice/ai';
import { replay } from 'trisluice/replay';
import { Trisluice } from 'trisluice/sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGate } from '../../support/gate';
import { startTarget } from '../../support/target';

const folder = mkdtempSync(join(tmpdir(), 'bundles-'));
let node, target, tenant, gate, staff;
beforeAll(async () => {
  [node, target] = [await startGate(), await startTarget()];
  const low = { risk_level: 'low', reversible: 'full' };
  const http = { kind: 'http', method: 'POST', url: `${target.url}/effects` };
  tenant = await node.tenant({
    tools: [
      { tool: 'fetch', ...low, executor: { kind: 'agent' } },
      { tool: 'add', ...low, action: 'read', pure: true, executor: { kind: 'agent' } },
      { tool: 'send', ...low, executor: http },
      { tool: 'pay', risk_level: 'high', executor: http },
      { tool: 'delete', executor: http },
    ],
    contexts: [
      {
        name: 'prod',
        allowed_tools: ['fetch', 'add', 'send', 'pay'],
        network_egress: { allow: [target.host] },
      },
    ],
  });
  gate = new Trisluice({ url: node.url, key: (await tenant.agent('prod')).key });
  staff = (await tenant.person('staff@example.com', ['auditor', 'approver', 'admin'])).http;
});
afterAll(async () => {
  await Promise.all([node.close(), target.close()]);
  rmSync(folder, { recursive: true });
});

async function bundleOf(runId) {
  const path = join(folder, `${runId}.json`);
  writeFileSync(path, JSON.stringify((await staff.get(`/runs/${runId}/bundle`)).body));
  return path;
}

/** An agent that does `work` in one run, and finishes with what that returns. */
const agentOf =
  (work, brief = {}) =>
  async (client) => {
    const run = await client.openRun(brief);
    await run.finish('completed', await work(run, client));
    return run.run_id;
  };
const record = async (agent) => bundleOf(await agent(gate));

async function approve({ approval_id, action_hash }) {
  await staff.post(`/approvals/${approval_id}/decisions`, { kind: 'approve', action_hash });
}

test('parallel tools that finished in any order replay 100 times with no difference', async () => {
  const finishes = [3, 0, 4, 1, 2];
  let turn = 0;
  const agent = agentOf(async (run) => {
    const seen = [];
    const fetch = run.wrap('fetch', async ({ n }) => {
      while (finishes[turn] !== n) await sleep(2);
      return n;
    });
    await Promise.all(
      [0, 1, 2, 3, 4].map((n) => fetch({ n }).then(({ result }) => (turn = seen.push(result)))),
    );
    await run.call('send', { seen });
    return seen;
  });
  const bundle = await record(agent);
  expect(target.requests.at(-1).body).toEqual({ seen: finishes });
  for (let n = 0; n < 100; n++)
    expect(await replay(bundle, agent)).toMatchObject({ identical: true, error: undefined });
});

test('time, randomness, reads, streams and refusals come from the record, and nothing is reached', async () => {
  let reached = 0;
  const usage = { inputTokens: { total: 7 }, outputTokens: { total: 2 } };
  const chunks = [
    { type: 'text-start', id: 't' },
    { type: 'text-delta', id: 't', delta: 'Hello' },
    { type: 'text-end', id: 't' },
    { type: 'finish', finishReason: { unified: 'stop' }, usage },
  ];
  const model = new MockLanguageModelV3({
    doStream: async () => (reached++, { stream: simulateReadableStream({ chunks }) }),
  });
  const agent = agentOf(async (run) => {
    const said = await streamText({ model: recordModel(run, model), prompt: 'Greet' }).text;
    const params = {
      said,
      at: (await run.now()).toISOString(),
      draw: await run.random(),
      n: await run.record('count', {}, () => ++reached),
    };
    return [(await run.call('send', params)).status, (await run.call('delete', params)).status, said];
  });
  const bundle = await record(agent);
  const before = [reached, target.requests.length];
  const report = await replay(bundle, agent);
  expect(report).toMatchObject({
    identical: true,
    gate: { decisions: [{ tool: 'send' }, { tool: 'delete' }] },
  });
  expect(report.steps.map(({ how }) => how)).toEqual([
    ...Array(4).fill('recorded'),
    'simulated',
    'simulated',
  ]);
  expect([reached, target.requests.length]).toEqual(before);
  expect((await staff.get(`/runs/${report.run_id}/events`)).body.items[1].payload).toMatchObject({
    input_tokens: 7,
    output_tokens: 2,
  });
});

test('a pure tool runs again, and another result is a difference, shown with the versions', async () => {
  const adding = (add, version) =>
    agentOf(
      (run) =>
        run
          .wrap(
            'add',
            add,
          )({ a: 2, b: 3 })
          .then(({ result }) => result),
      { env: { version } },
    );
  const sound = adding(({ a, b }) => a + b, '1');
  const bundle = await record(sound);
  expect(await replay(bundle, sound)).toMatchObject({
    identical: true,
    steps: [{ name: 'add', how: 'ran_again' }],
  });
  expect(
    await replay(
      bundle,
      adding(({ a, b }) => a * b, '2'),
    ),
  ).toMatchObject({
    identical: false,
    first_difference: { diff: expect.stringContaining('-result: 5\n+result: 6') },
    versions: [{ name: 'version', recorded: '1', replayed: '2' }],
  });
});

test.each([
  ['another parameter', [1, 5], 'done', /"send" is not as it was recorded/, '-  n: 2\n+  n: 5'],
  ['a step left out', [1], 'done', /stopped before the recorded call "send"/, '-  n: 2'],
  ['a step added', [1, 2, 3], 'done', /after the last recorded step/, '+  n: 3'],
  ['another output', [1, 2], 'other', /ends differently/, '+output: other'],
])('%s is the first difference', async (_, numbers, output, message, diff) => {
  const sending = (ns, result) =>
    agentOf(async (run) => {
      for (const n of ns) await run.call('send', { n });
      return result;
    });
  expect(await replay(await record(sending([1, 2], 'done')), sending(numbers, output))).toMatchObject({
    identical: false,
    first_difference: { message: expect.stringMatching(message), diff: expect.stringContaining(diff) },
  });
});

test('a child run replays from its own bundle, and without that it is named as missing', async () => {
  let child;
  const agent = agentOf(async ({ run_id }, client) => {
    const id = await agentOf(async (run) => (await run.call('send', { n: 1 })).status, {
      parent_run_id: run_id,
      goal: 'Help',
    })(client);
    child ??= id;
  });
  const bundle = await record(agent);
  expect(await replay(bundle, agent, { children: [await bundleOf(child)] })).toMatchObject({
    identical: true,
    children: [{ steps: [{ name: 'send' }] }],
  });
  expect(await replay(bundle, agent)).toMatchObject({
    identical: false,
    missing: [{ what: expect.stringContaining('"Help"') }],
  });
});

test('a fork shares the record before its step, and inherits no approval', async () => {
  const requests = [];
  const work = (decide) => async (run) => {
    await run.call('send', { n: await run.random() });
    const held = await run.call('pay', { sum: 5 }, { wait: false });
    await decide(held);
    return [held.status, (await run.getCall(held.step_id)).status];
  };
  const approving = work((held) => (requests.push(held), approve(held)));
  const run_id = await agentOf(approving)(gate);
  const sent = target.requests.length;
  const fork = await agentOf(approving, { fork: { run_id, step_id: requests[0].step_id } })(gate);

  expect(requests[1]).toMatchObject({ run_id: fork, status: 'pending' });
  expect(requests[1].approval_id).not.toBe(requests[0].approval_id);
  expect(target.requests.slice(sent)).toMatchObject([{ body: { sum: 5 } }]);
  for (const id of [run_id, fork])
    expect(await replay(await bundleOf(id), agentOf(work(() => {})))).toMatchObject({ identical: true });
});

test('a changed prompt fails a replay, which says so, and a fork retraces its shared steps under it', async () => {
  let asked = 0;
  const work = (system) => async (run) => {
    const messages = [{ role: 'user', content: 'Send three.' }];
    while (messages.length < 4) {
      const content = await run.model('m', { system, messages }, () => `Letter ${++asked}`);
      await run.call('send', { content });
      messages.push({ role: 'assistant', content });
    }
    return messages.slice(1).map(({ content }) => content);
  };
  const run_id = await agentOf(work('Be brief.'))(gate);
  const { first_difference } = await replay(await bundleOf(run_id), agentOf(work('Be kind.')));
  expect(first_difference.message).toMatch(/its system prompt changed\..*"trisluice eval"/);

  const { items } = (await staff.get(`/runs/${run_id}/events`)).body;
  const { step_id } = items.findLast(({ payload }) => payload.type === 'model');
  const sent = target.requests.length;
  const fork = await gate.openRun({ fork: { run_id, step_id } });
  const said = ['Letter 1', 'Letter 2', 'Letter 4'];
  expect(await work('Be kind.')(fork)).toEqual(said);
  const resumed = await gate.openRun({ run_id: fork.run_id });
  expect(await work('Be kind.')(resumed)).toEqual(said);
  await resumed.finish('completed', said);
  expect(target.requests.slice(sent)).toMatchObject([{ body: { content: 'Letter 4' } }]);
  expect(await replay(await bundleOf(fork.run_id), agentOf(work('Be kind.')))).toMatchObject({
    identical: true,
  });
});

test('a fork blocks a shared write that comes under another id, but not one that its source made twice', async () => {
  const send = (run, step_id) => run.call('send', { to: 'jo' }, { step_id });
  const run_id = await agentOf(async (run) => void [await send(run, 'a'), await send(run, 'b')])(gate);
  const sent = target.requests.length;
  const fork = await gate.openRun({ fork: { run_id, step_id: 'b' } });
  expect(await send(fork, 'other')).toMatchObject({ status: 'blocked', code: 'already_made' });
  expect(target.requests).toHaveLength(sent);
  expect(await send(fork, 'b')).toMatchObject({ status: 'succeeded' });
  expect(target.requests).toHaveLength(sent + 1);
  const { gate: decidedAgain } = await replay(await bundleOf(fork.run_id), async () => undefined);
  expect(decidedAgain).toMatchObject({ identical: true });
});

test('erased content is gone from the store, the log still verifies, and a replay says what is missing', async () => {
  const agent = agentOf(async (run) => (await run.call('send', { name: 'forget-me-not' })).status);
  const run_id = await agent(gate);
  const { params_digest } = (await staff.get(`/runs/${run_id}/events`)).body.items[1].payload;
  const erasure = { digests: [params_digest], reason: 'The customer asked.' };
  const auditor = await tenant.person('auditor@example.com', ['auditor']);
  expect((await auditor.http.post(`/runs/${run_id}/erasures`, erasure)).status).toBe(403);
  expect((await staff.post(`/runs/${(await gate.openRun()).run_id}/erasures`, erasure)).body.code).toBe(
    'wrong_state',
  );
  expect((await staff.post(`/runs/${run_id}/erasures`, erasure)).body).toEqual({ erased: [params_digest] });
  expect((await staff.post(`/runs/${run_id}/erasures`, erasure)).body).toEqual({ erased: [] });

  expect(
    (await node.gate.db.pool.query(`SELECT 1 FROM blobs WHERE content LIKE '%forget-me-not%'`)).rows,
  ).toEqual([]);
  expect((await staff.post('/verify')).body.faults).toEqual([]);
  const missing = [{ what: `blob ${params_digest} was erased` }];
  expect(await replay(await bundleOf(run_id), agent)).toMatchObject({
    identical: false,
    first_difference: undefined,
    missing,
    gate: { missing },
  });
});

test('an agent that saved its state resumes from it, and the whole run still replays', async () => {
  const begun = [];
  const counting = (dieAt) =>
    agentOf(
      async (run) => {
        for (let n = run.restoreState() ?? 0; n < 3; n++) {
          begun.push(n);
          await run.call('send', { tick: true });
          if (n === dieAt) throw new Error('killed');
          await run.saveState(n + 1);
        }
      },
      { run_id: 'counting' },
    );
  const sent = target.requests.length;
  await expect(counting(1)(gate)).rejects.toThrow('killed');
  const bundle = await record(counting(undefined));
  expect([begun, target.requests.length - sent]).toEqual([[0, 1, 1, 2], 3]);
  expect(await replay(bundle, counting(undefined))).toMatchObject({ identical: true, error: undefined });
});
