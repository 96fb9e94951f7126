import { createECDH, scryptSync } from 'node:crypto';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readImportedFile } from '@/lib/cli/commands/config-file';
import { sha256 } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import { bundleSchema } from '@/lib/domain/config/openapi/bundle-schema';
import { References } from '@/lib/domain/config/openapi/references';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { splitJson } from '@/lib/domain/parts/split';
import { adoptChild } from '@/lib/domain/run/commands/lifecycle';
import { askQuestion } from '@/lib/domain/run/commands/question';
import { addRecord } from '@/lib/domain/run/commands/record';
import { fillCommand } from '@/lib/executors/command/arguments';
import { Diagnostics } from '@/lib/executors/diagnostics';
import { Asker } from '@/lib/executors/mcp/elicitation';
import { KeepAlive } from '@/lib/executors/mcp/keep-alive';
import { startDeliveries } from '@/lib/runtime/deliver';
import { followUpStep } from '@/lib/runtime/follow-up';
import { inRunForKey } from '@/lib/services/agent/implicit-run';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { relayWhole } from '@/lib/outbound/relay-model';
import { relayStream } from '@/lib/outbound/relay-stream';
import { contentOf } from '@/lib/services/audit/export-bundle';
import { addDevice, listOwnDevices } from '@/lib/services/people/devices';
import { provePassword } from '@/lib/services/people/prove-password';
import { decideBatch } from '@/lib/services/review/decide-batch';
import { postOAuth, REDIRECT, registeredApp } from '../../support/app';
import { addedPasskey } from '../../support/passkeys';
import { readingEdges, sqlEdges } from '../../support/effect-limits';
import { decideMany } from '../../support/long-run';
import { startChangeling } from '../../support/mcp-changeling';
import { needing } from '../../support/programs';
import { daysAgo } from '../../support/retention';
import { useShop } from '../../support/shop';
import { useSqlDesk } from '../../support/sql-desk';
import { jobOf } from '../../support/target-job';
import { collectTraces } from '../../support/traces';

const shops = useShop({ dueWork: false });
const x = (length) => 'x'.repeat(length);
const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

async function open(changes?, context?) {
  const shop = await shops.open(changes, context);
  const { gate } = shops.node;
  const ref = { tenantId: shop.tenant.id, runId: 'r' };
  const admin = (await shop.tenant.person('admin@example.test', ['admin'])).http;
  return {
    ...shop,
    gate,
    ref,
    admin,
    post: shop.agent.http.post,
    many: (count, command) => decideMany(gate, ref, count, command, count),
    apply: (text) => admin.post('/config', { text: `tenant: ${shop.tenant.id}\n${text}`, dry_run: true }),
  };
}

function accepted(answer) {
  expect(answer.status, answer.body.detail).toBe(200);
  return answer.body;
}

/** `words` name the limit. */
function refused(answer, status, words) {
  expect(answer).toMatchObject({ status, body: { detail: expect.stringContaining(String(words)) } });
}

async function edge(most, ask, status, words = most) {
  refused(await ask(most + 1), status, words);
  return accepted(await ask(most));
}

const localTool = (more) => `tools: [${JSON.stringify({ tool: 'a', executor: { kind: 'agent' }, ...more })}]`;
const observe = (more = {}) => ({
  seconds: 60,
  reads: { level: { tool: 'look', value: '1' } },
  benefit: [{ check: 'true', message: 'Fine.' }],
  ...more,
});

const SQL_EDGES = sqlEdges(useSqlDesk());

/** Each gets its limit's value, and tries that and the next. */
const EDGES: Record<keyof typeof LIMITS, (most: number) => Promise<void>> = {
  ...readingEdges,
  ...SQL_EDGES,
  async bodyBytes(most) {
    const { post, target } = await open();
    const call = (a) => ({ step_id: 's', tool: 'note', params: { a } });
    const padding = (bytes) => x(bytes - JSON.stringify(call('')).length);
    await edge(most, (bytes) => post('/runs/r/calls?wait=60', call(padding(bytes))), 413, '4 MB');
    expect(target.effects.map(({ body }) => body.a === padding(most))).toEqual([true]);
  },
  async nestingDepth(most) {
    const { post, target, apply } = await open();
    const call = (depth) => ({ step_id: 's', tool: 'note', params: { a: nested(depth - 2) } });
    await edge(most, (depth) => post('/runs/r/calls?wait=60', call(depth)), 400);
    expect(target.effects).toMatchObject([{ body: call(most).params }]);
    await edge(most, (depth) => apply(localTool({ input_schema: { default: nested(depth - 4) } })), 422);
    const inBlocks = (depth) =>
      `tools:\n- tool: a\n  executor: {kind: agent}\n  input_schema:\n    default:\n    ${'- '.repeat(depth - 4)}1`;
    await edge(most, (depth) => apply(inBlocks(depth)), 422);
  },
  async configBytes(most) {
    const { admin, tenant } = await open();
    const file = (bytes) =>
      `tenant: ${tenant.id}\ntools:\n- tool: a\n  executor: {kind: agent}\n  description: `.padEnd(
        bytes,
        'x',
      );
    await edge(most, (bytes) => admin.post('/config', { text: file(bytes) }), 422, '2 MB');
    expect(JSON.stringify(accepted(await admin.get('/config'))).includes(file(most).split(' ').at(-1))).toBe(
      true,
    );
  },
  async configAliases(most) {
    const { apply } = await open();
    const file = (count) =>
      `tools: [{tool: a, executor: {kind: agent}, sensitive: [&a pin${', *a'.repeat(count)}]}]`;
    await edge(most, (count) => apply(file(count)), 422);
  },
  async importBytes(most) {
    const folder = mkdtempSync(join(tmpdir(), 'trisluice-limit-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, 'api.json');
    writeFileSync(file, '');
    truncateSync(file, most);
    expect((await readImportedFile(file)).length).toBe(most);
    truncateSync(file, most + 1);
    await expect(readImportedFile(file)).rejects.toThrow(`larger than ${most / 2 ** 20} MB`);
  },
  async apiSchemaChars(most) {
    const root = { items: { $ref: '#/part' } };
    const room = most - JSON.stringify(root).length - JSON.stringify({ type: 'string', const: '' }).length;
    const bundled = (length) =>
      bundleSchema(root, new References({ part: { type: 'string', const: x(length) } }));
    expect(bundled(room)).toMatchObject({ cut: false, schema: { items: { const: x(room) } } });
    expect(bundled(room + 1)).toEqual({ cut: true, schema: { items: { type: 'string' } } });
  },
  async resultBytes(most) {
    const { call, target } = await open();
    target.on('/look', ({ query }, response) =>
      response.setHeader('content-type', 'text/plain').end(x(Number(query.bytes))),
    );
    for (const [bytes, cut] of [
      [most, undefined],
      [most + 1, true],
    ]) {
      const { status, result, result_cut } = await call(`s${bytes}`, 'look', { bytes }, { wait: 60 });
      expect([status, result === x(most), result_cut]).toEqual(['succeeded', true, cut]);
    }
  },
  async modelRequestBytes(most) {
    const { agent, target, reconfigure } = await open();
    await reconfigure({}, { models: { openai: { url: target.url } } });
    async function ask(bytes) {
      const headers = { authorization: `Bearer ${agent.key}` };
      const body = '{"model": "m"}'.padEnd(bytes);
      const answer = await fetch(`${shops.node.url}/api/v1/openai/responses`, {
        method: 'POST',
        headers,
        body,
      });
      return { status: answer.status, body: await answer.json() };
    }
    await edge(most, ask, 413, '64 MB');
    expect(target.effects.map(({ text }) => text.length)).toEqual([most]);
  },
  async modelAnswerBytes(most) {
    // The provider and the record are stand-ins, since storing this much would take long.
    const reply = (chunks) => ({ status: 200, headers: {}, chunks, mask: String, close() {} });
    await relayWhole(reply([x(most)]), async () => {});
    await expect(relayWhole(reply([x(most), 'x']), async () => {})).rejects.toThrow('64 MB');
    const last = 'data: {"type":"response.completed","response":{"usage":{"output_tokens":9}}}\n\n';
    const comment = (bytes) => `:${x(bytes - 2)}\n`;
    for (const bytes of [most, most + 1]) {
      const chunks = [comment(most / 2), comment(bytes - most / 2 - last.length), last];
      let kept;
      const keep = async ({ cut }, { output_tokens }, failed) => (kept = [cut, output_tokens, failed]);
      const answer = relayStream(shops.node.gate, reply(chunks), keep, { dialect: 'responses' });
      expect([(await answer.arrayBuffer()).byteLength, kept]).toEqual([
        bytes,
        [bytes > most || undefined, 9, false],
      ]);
    }
  },
  async mcpMessageBytes(most) {
    const upstream = await startChangeling({ large: {} });
    onTestFinished(upstream.close);
    const executor = { kind: 'mcp', server: 'up', name: 'large', timeout_seconds: 100 };
    const send = async (bytes) => {
      upstream.padsCallsTo = bytes;
      return (
        await shops.node.gate.executors.execute(jobOf({ executor }, {}, [{ name: 'up', url: upstream.url }]))
      ).status;
    };
    expect([await send(most), await send(most + 1)]).toEqual(['succeeded', 'unknown']);
  },
  async mcpCallSeconds(most) {
    const executor = { kind: 'mcp', server: 'up', name: 'slow', timeout_seconds: 30 };
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const time = new KeepAlive(30_000, 30_000, abilitiesOf(executor).maxSeconds * 1000, {
      extend: async () => true,
    });
    void time.during(new Promise(() => undefined));
    await vi.advanceTimersByTimeAsync(most * 1000 - 1);
    expect(time.signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect(time.signal.aborted).toBe(true);
  },
  async mcpCallQuestions(most) {
    const time = new KeepAlive(60_000, 60_000, 60_000);
    onTestFinished(() => time.end());
    const job = { ...jobOf({ executor: { kind: 'agent' } }), inFlight: { ask: async () => '{}' } };
    const asker = new Asker(job, time, (text) => text);
    const ask = () => asker.ask({ message: 'Sure?', requestedSchema: { properties: {} } }, time.signal);
    const actions = (await Promise.all(times(most + 1, ask))).map(({ action }) => action);
    expect(actions).toEqual([...times(most, () => 'accept'), 'cancel']);
  },
  async mcpStreams(most) {
    const { agent } = await open();
    const leave = new AbortController();
    onTestFinished(() => leave.abort());
    const headers = { authorization: `Bearer ${agent.key}`, accept: 'text/event-stream' };
    const listen = () => fetch(`${shops.node.url}/api/mcp`, { headers, signal: leave.signal });
    const streams = await Promise.all(times(most + 1, listen));
    expect(streams.map(({ status }) => status).sort()).toEqual([...times(most, () => 200), 429]);
  },
  async diagnosticBytes(most) {
    const written = [];
    const write = (fields, message) => written.push(JSON.stringify(fields) + message);
    const log = new Diagnostics({ info: write, warn: write }).of({ tenant: 't', server: 'up' });
    for (let n = 0; n < most / 5_000; n++) log('info', { line: x(10_000) }, 'said');
    expect(written.pop()).toContain('passed their limit');
    expect(written.join('').length).toBeLessThanOrEqual(most);
    expect(written.join('').length).toBeGreaterThan(most * 0.95);
  },
  async diagnosticChars(most) {
    const lines = [];
    const log = new Diagnostics({ info: ({ line }) => lines.push(line) }).of({ tenant: 't', server: 'up' });
    for (const length of [most, most + 1]) log('info', { line: x(length) }, 'said');
    expect(lines).toEqual([x(most), `${x(most - 1)}…`]);
  },
  async redirects(most) {
    const { call, target } = await open();
    target.on('/look', ({ query: { left } }, response) =>
      left > 0 ? response.writeHead(302, { location: `/look?left=${left - 1}` }).end() : { found: true },
    );
    expect(await call('at', 'look', { left: most }, { wait: 30 })).toMatchObject({ result: { found: true } });
    expect(await call('past', 'look', { left: most + 1 }, { wait: 30 })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining(`${most} redirects`),
    });
  },
  async argumentBytes(most) {
    const fill = (bytes) => {
      const job = jobOf(
        { executor: { kind: 'command', command: ['echo', '{{params.a}}'] } },
        { a: x(bytes - 'echo '.length) },
      );
      return fillCommand(job, job.tool.spec.executor).words.join(' ');
    };
    expect(fill(most)).toHaveLength(most);
    expect(() => fill(most + 1)).toThrow(`${most} bytes`);
  },
  async judgingSteps(most) {
    const when = 'params.items.exists(a, params.items.filter(b, b == a).size() > 1)';
    const { call, auditor } = await open({ local: { rules: [{ when, then: 'deny' }] } });
    const items = (length) => ({ items: times(length, (n) => n) });
    expect(await call('within', 'local', items(500))).toMatchObject({ status: 'approved' });
    expect(await call('past', 'local', items(5_000))).toMatchObject({
      status: 'blocked',
      code: 'too_costly',
      reason: expect.stringContaining(most.toLocaleString('en')),
    });
    expect(accepted(await auditor.http.post('/runs/r/replay'))).toMatchObject({ identical: true });
  },
  async blockedCallChars(most) {
    const { call, post, auditor, gate, tenant } = await open({ pay: { sensitive: ['pin'] } });
    const params = (length) => ({
      amount: 9000,
      pin: 7,
      a: x(length - '{"amount":9000,"pin":7,"a":""}'.length),
    });
    expect(await call('at', 'pay', params(most))).toMatchObject({ status: 'blocked', params: params(most) });
    const huge = { ...params(1_500_000), [x(500_000)]: 1 };
    for (const [step, sent] of Object.entries({ past: params(most + 1), huge })) {
      const answer = await call(step, 'pay', sent, { suggested_params: sent });
      expect(answer).toMatchObject({
        code: 'constraint_violated',
        params: { amount: 9000, pin: 7, trisluice_excerpt: { characters: JSON.stringify(sent).length } },
      });
      expect(await call(step, 'pay', sent)).toEqual(answer);
      const other = { step_id: step, tool: 'pay', params: { ...sent, a: `${sent.a.slice(1)}y` } };
      expect(await post('/runs/r/calls', other)).toMatchObject({ status: 409 });
    }
    const blobs = await gate.db.prisma.blob.findMany({ where: { tenant_id: tenant.id } });
    expect(Math.max(...blobs.map(({ content }) => content.length))).toBe(most);
    expect(accepted(await auditor.http.post('/runs/r/replay'))).toMatchObject({
      identical: true,
      excerpts: 2,
    });
    expect(accepted(await auditor.http.post('/verify'))).toMatchObject({ faults: [] });
  },
  async idChars(most) {
    const { post, read } = await open();
    await edge(most, (length) => post('/runs', { run_id: x(length) }), 400);
    await edge(
      most,
      (length) => post(`/runs/${x(most)}/calls`, { step_id: x(length), tool: 'pay', params: { amount: 1 } }),
      400,
    );
    expect(await read(x(most), x(most))).toMatchObject({
      run_id: x(most),
      step_id: x(most),
      status: 'pending',
    });
  },
  async nameChars(most) {
    const { apply, admin } = await open();
    await edge(most, (length) => apply(`contexts: [{name: ${x(length)}, environment: ${x(length)}}]`), 422);
    const channel = (length) => ({ name: x(length), kind: 'slack', url: 'http://chat.invalid' });
    expect(await edge(most, (length) => admin.post('/channels', channel(length)), 400)).toEqual({
      name: x(most),
    });
  },
  async toolNameChars(most) {
    const { apply, call } = await open({ note: { tool: x(most) } });
    expect(await call('s', x(most), {}, { wait: 30 })).toMatchObject({ status: 'succeeded', tool: x(most) });
    refused(await apply(localTool({ tool: x(most + 1) })), 422, most);
  },
  async searchChars(most) {
    const { call, auditor } = await open();
    await call('s', 'pay', { amount: 1, a: x(most) });
    expect(
      (await edge(most, (length) => auditor.http.get(`/approvals?q=${x(length)}`), 400)).items,
    ).toHaveLength(1);
  },
  async erasedTextChars(most) {
    const { tenant } = await open();
    const { http } = await tenant.person('eraser@example.test', ['admin']);
    await edge(most, (length) => http.post('/erasures', { containing: x(length), dry_run: true }), 400);
  },
  async referenceChars(most) {
    const { call, auditor } = await open({ local: { reference: 'params.a' } });
    await call('at', 'local', { a: x(most) });
    await call('past', 'local', { a: x(most + 1) });
    const { items } = accepted(await auditor.http.get('/audit/calls'));
    expect(items.map(({ reference }) => reference)).toEqual([x(most), x(most)]);
  },
  async textChars(most) {
    const { post, first } = await open();
    await edge(
      most,
      (length) => post('/runs/r/questions', { step_id: 'q', question: '仓'.repeat(length) }),
      400,
    );
    const answer = (length) => first.http.post('/runs/r/questions/q/answer', { answer: x(length) });
    expect(await edge(most, answer, 400)).toMatchObject({ question: '仓'.repeat(most), answer: x(most) });
  },
  async envChars(most) {
    const { post, events } = await open();
    const env = (length) => ({ a: x(length - '{"a":""}'.length) });
    await edge(most, (length) => post('/runs', { run_id: 'e', env: env(length) }), 400);
    expect((await events('e'))[0].env.agent).toEqual(env(most));
  },
  async evidenceSteps(most) {
    const { post, many, call } = await open({ local: { evidence: 'params.steps' } });
    await many(most + 1, (draft, agent, n) =>
      addRecord(draft, { agent, step_id: `s${n}`, type: 'clock', name: '' }),
    );
    const steps = (count) => times(count, (n) => `s${n}`);
    const cite = (count) =>
      post('/runs/r/calls', { step_id: 'c', tool: 'pay', params: { amount: 1 }, evidence: steps(count) });
    expect(await edge(most, cite, 400)).toMatchObject({ status: 'pending' });
    expect(await call('at', 'local', { steps: steps(most) })).toMatchObject({ status: 'approved' });
    expect(await call('past', 'local', { steps: steps(most + 1) })).toMatchObject({
      status: 'blocked',
      reason: expect.stringContaining(`${most}`),
    });
  },
  async openStepsPerRun(most) {
    const { post, many, call } = await open();
    const question = { question: 'Which?', free_text: true };
    await many(most - 1, (draft, agent, n) =>
      askQuestion(draft, { agent, step_id: `s${n}`, question, timeout_ms: 1e9 }),
    );
    expect(await call('at', 'local')).toMatchObject({ status: 'approved' });
    expect(await call('past', 'local')).toMatchObject({
      code: 'too_many_open_steps',
      reason: expect.stringContaining(`${most}`),
    });
    refused(await post('/runs/r/questions', { step_id: 'q', ...question }), 409, most);
    accepted(await post('/runs/r/calls/at/cancel'));
    accepted(await post('/runs/r/questions', { step_id: 'q', ...question }));
  },
  async waitingPerAgent(most) {
    const { post, many, call, tenant, auditor } = await open();
    const question = { question: 'Which?', free_text: true };
    await many(most - 5, (draft, agent, n) =>
      askQuestion(draft, { agent, step_id: `s${n}`, question, timeout_ms: 1e9 }),
    );
    const runs = times(20, (n) => `r${n}`);
    await Promise.all(runs.map((run_id) => post('/runs', { run_id })));
    const pay = (run, step) => call(step, 'pay', { amount: 1 }, { run });
    const answers = await Promise.all(runs.map((run) => pay(run, 'burst')));
    for (const run of runs.slice(0, 6)) answers.push(await pay(run, 'in-turn'));
    const held = answers.filter(({ status }) => status === 'pending');
    expect(held).toHaveLength(5);
    expect(answers.at(-1)).toMatchObject({
      code: 'too_many_waiting',
      reason: expect.stringContaining(`${most}`),
    });
    refused(await post('/runs/r0/questions', { step_id: 'q', ...question }), 409, most);
    expect(accepted(await auditor.http.post('/runs/r5/replay'))).toMatchObject({ identical: true });

    expect(await call('free', 'note', {}, { run: 'r0', wait: 30 })).toMatchObject({ status: 'succeeded' });
    const other = (await tenant.agent('shop', 'other')).http;
    await other.post('/runs', { run_id: 'theirs' });
    accepted(await other.post('/runs/theirs/questions', { step_id: 'q', ...question }));
    accepted(await post(`/runs/${held[0].run_id}/calls/${held[0].step_id}/cancel`));
    expect(await pay('r0', 'after')).toMatchObject({ status: 'pending' });
  },
  async childRuns(most) {
    const { post, many } = await open();
    await many(most - 1, (draft, agent, n) => adoptChild(draft, { agent, run_id: `c${n}` }));
    accepted(await post('/runs', { run_id: 'last', parent_run_id: 'r' }));
    for (const parent_run_id of ['r', 'last']) refused(await post('/runs', { parent_run_id }), 409, most);
    accepted(await post('/runs', { run_id: 'last', parent_run_id: 'r' }));
  },
  async forecastRuns(most) {
    const { gate, agent, apply } = await open();
    const ended = async (run_id) => {
      await openRun(gate, agent.who, { run_id });
      await finishRun(gate, agent.who, run_id, { status: 'completed' });
    };
    const forecast = async () => accepted(await apply('retention: { days: 1 }')).removes;
    await daysAgo(gate, 3, () => Promise.all(times(most, (n) => ended(`old${n}`))));
    expect(await forecast()).toMatchObject([{ runs: most, at_most: false }]);
    await daysAgo(gate, 2, () => ended('last'));
    expect(await forecast()).toMatchObject([{ runs: most + 1, at_most: true }]);
  },
  async forkSteps(most) {
    const { post, many, auditor } = await open();
    await many(most + 2, (draft, agent, n) =>
      addRecord(draft, { agent, step_id: `s${n}`, type: 'clock', name: '' }),
    );
    await edge(
      most,
      (count) => post('/runs', { run_id: 'f', fork: { run_id: 'r', step_id: `s${count}` } }),
      409,
    );
    expect(accepted(await auditor.http.get('/runs?limit=1')).items).toMatchObject([
      { run_id: 'f', steps: most },
    ]);
  },
  async forkBytes(most) {
    const { post, many } = await open();
    const share = x(most / 32 - '""'.length);
    await many(34, (draft, agent, n) =>
      addRecord(draft, { agent, step_id: `s${n}`, type: 'read', name: '', output: n < 32 ? share : 0 }),
    );
    await edge(
      32,
      (count) => post('/runs', { run_id: 'f', fork: { run_id: 'r', step_id: `s${count}` } }),
      409,
      '64 MB',
    );
    expect(
      accepted(await post('/runs/f/records/find', { step_id: 's31', type: 'read' })).output === share,
    ).toBe(true);
  },
  async observeSeconds(most) {
    const { call, gate, reconfigure } = await open({
      note: { observe: observe({ seconds: 'params.seconds' }) },
    });
    const before = gate.clock.now();
    const { observation } = await call('at', 'note', { seconds: most }, { wait: 30 });
    expect(Date.parse(observation.until)).toBeGreaterThanOrEqual(before + most * 1000);
    expect(await call('past', 'note', { seconds: most + 1 })).toMatchObject({
      status: 'blocked',
      reason: expect.stringContaining(`${most}`),
    });
    await expect(reconfigure({ note: { observe: observe({ seconds: most + 1 }) } })).rejects.toThrow(
      `at most ${most}`,
    );
  },
  async observedReads(most) {
    const reads = (count) =>
      Object.fromEntries(times(count, (n) => [`r${n}`, { tool: 'look', params: { n }, value: '1' }]));
    const { call, target, reconfigure } = await open({ note: { observe: observe({ reads: reads(most) }) } });
    await call('s', 'note', {}, { wait: 30 });
    expect(new Set(target.requests.flatMap(({ query }) => query.n ?? [])).size).toBe(most);
    await expect(reconfigure({ note: { observe: observe({ reads: reads(most + 1) }) } })).rejects.toThrow(
      `at most ${most}`,
    );
  },
  async observationSamples(most) {
    // A sample every 100 s, for one more than may be taken, would be one too many.
    const every_seconds = 100;
    const { call, gate, ref, events } = await open({
      note: { observe: observe({ seconds: 'params.seconds', every_seconds }) },
    });
    for (const wanted of [most, most + 1])
      await call(`s${wanted}`, 'note', { seconds: wanted * every_seconds }, { wait: 30 });
    for (let turn = 0; turn <= most + 1; turn++) {
      gate.clock.shift(every_seconds * 1000);
      for (const wanted of [most, most + 1]) await followUpStep(gate, ref, `s${wanted}`);
    }
    const samples = (await events()).filter(({ event_type }) => event_type === 'sample_taken');
    expect(
      [most, most + 1].map((wanted) => samples.filter(({ step_id }) => step_id === `s${wanted}`).length),
    ).toEqual([most, most]);
  },
  async incidentItems(most) {
    const { post, call, auditor } = await open();
    const record = (step_id, part, content) => post('/runs/r/incident', { step_id, part, content });
    await record('alert', 'alert', { name: 'Full', started_at: '2026-01-05T09:00:00Z' });
    for (let n = 0; n < most; n++) accepted(await record(`e${n}`, 'evidence', { evidence: ['alert'] }));
    refused(await record('past', 'evidence', { evidence: ['alert'] }), 409, most);
    for (let n = 0; n <= most; n++)
      expect(await call(`w${n}`, 'local', { n })).toMatchObject({ status: 'approved' });
    const { evidence, writes } = accepted(await auditor.http.get('/incidents/r'));
    expect([evidence.length, writes.length]).toEqual([most, most]);
  },
  async bundleBytes(most) {
    // The content is in a stand-in for the bucket, since storing this much would take long.
    const { gate, ref, auditor } = await open();
    const put = (digest, salt, bytes) =>
      gate.db.pool.query(
        `INSERT INTO blobs (tenant_id, stream_id, digest, salt, bucket_bytes) VALUES ($1, 'run:r', $2, $3, $4)`,
        [ref.tenantId, digest, salt, bytes],
      );
    const share = x(most / 12);
    for (const salt of times(12, (n) => String(n).padStart(32, '0')))
      await put(sha256(salt + share), salt, share.length);
    const { blobs } = await contentOf({ db: { ...gate.db, bucket: { get: async () => share } } }, ref);
    expect(blobs.reduce((bytes, { content }) => bytes + content.length, 0)).toBe(most);
    await put(sha256('x'), '', 1);
    refused(await auditor.http.get('/runs/r/bundle'), 413, '192 MB');
  },
  async bundleJoinedBytes(most) {
    const { gate, ref, auditor } = await open();
    const put = (name, bytes) =>
      gate.db.pool.query(
        `INSERT INTO blobs (tenant_id, stream_id, digest, salt, layout, joined_bytes) VALUES ($1, 'run:r', $2, '', 0, $3)`,
        [ref.tenantId, sha256(name), bytes],
      );
    for (const name of ['a', 'b']) await put(name, most / 2);
    expect((await contentOf(gate, ref)).blobs).toHaveLength(2);
    await put('c', 1);
    refused(await auditor.http.get('/runs/r/bundle'), 413, '2048 MB');
  },
  async requestParts(most) {
    for (const items of [most - 2, most - 1]) {
      const text = JSON.stringify(times(items, () => x(70)));
      const parts = splitJson(text);
      expect([parts.length, parts.join('') === text]).toEqual([most, true]);
    }
  },
  async implicitRunBytes(most) {
    const { gate, agent } = await open();
    const runOfKey = () => inRunForKey(gate, agent.who, undefined, async ({ runId }) => runId);
    const first = await runOfKey();
    async function runAt(bytes) {
      await gate.db.prisma.stream.updateMany({ where: { stream_id: `run:${first}` }, data: { bytes } });
      return runOfKey();
    }
    expect(await runAt(most)).toBe(first);
    expect(await runAt(most + 1)).not.toBe(first);
  },
  async suiteCases(most) {
    const { admin, gate, tenant } = await open();
    const names = (count) => Array.from({ length: count }, (_, n) => `c${n + 1}`);
    const row = {
      tenant_id: tenant.id,
      suite: 's',
      run_id: 'r',
      checks: '{}',
      saved_by: '',
      saved_at: new Date(),
    };
    await gate.db.prisma.testCase.createMany({ data: names(most - 1).map((name) => ({ ...row, name })) });
    const save = (n) => admin.post('/suites/s/cases', { name: `c${n}`, run_id: 'r' });
    accepted(await save(most));
    await edge(most, save, 409);
    const result = { verdict: 'passed', passed: 1, failed: 0, inconclusive: 0 };
    await edge(
      most,
      (n) => admin.post('/suites/s/reports', { cases: names(n).map((name) => ({ ...result, name })) }),
      400,
    );
  },
  async escalations(most) {
    const { reconfigure } = await open();
    const stages = (length) =>
      Array.from({ length }, (_, n) => ({ after_minutes: n + 1, groups: [`g${n}`] }));
    await reconfigure({ pay: { approval_policy: { escalate: stages(most) } } });
    await expect(reconfigure({ pay: { approval_policy: { escalate: stages(most + 1) } } })).rejects.toThrow(
      `${most}`,
    );
  },
  async requestComments(most) {
    const { call, first } = await open();
    const { approval_id } = await call('s', 'local_held');
    const comment = (n) => first.http.post(`/approvals/${approval_id}/comments`, { text: `${n}` });
    for (let n = 1; n < most; n++) await comment(n);
    accepted(await comment(most));
    refused(await comment(most + 1), 409, most);
  },
  async requestQuestions(most) {
    const { call, first, agent } = await open();
    const { approval_id } = await call('s', 'local_held');
    async function ask(n) {
      await agent.http.get('/runs/r/calls/s?questions=true');
      return first.http.post(`/approvals/${approval_id}/questions`, { text: `${n}` });
    }
    for (let n = 1; n < most; n++) await ask(n);
    accepted(await ask(most));
    refused(await ask(most + 1), 409, most);
  },
  async awayDays(most) {
    const { gate, first } = await open();
    const until = (days) => new Date(gate.clock.now() + days * 86_400_000 - 1_000).toISOString();
    await edge(most, (days) => first.http.post('/absence', { until: until(days) }), 400);
  },
  async searchedChars(most) {
    const { call, auditor } = await open();
    await call('s', 'local', { text: `${x(most - 3)}endmore` });
    const found = async (q) => accepted(await auditor.http.get(`/audit/calls?q=${q}`)).items.length;
    expect([await found('xend'), await found('xendm')]).toEqual([1, 0]);
  },
  async batchRequests(most) {
    const { call, gate, first, pending } = await open();
    for (let n = 0; n <= most; n++) await call(`s${n}`, 'local_held', { n });
    const members = (await pending()).map(({ approval_id, action_hash }) => ({ approval_id, action_hash }));
    await expect(decideBatch(gate, first.who, { kind: 'approve', members })).rejects.toThrow(`${most}`);
    await decideBatch(gate, first.who, { kind: 'approve', members: members.slice(1) });
    expect(await pending()).toMatchObject([members[0]]);
  },
  async channels(most) {
    const { admin } = await open();
    const set = (n) => admin.post('/channels', { name: `c${n}`, kind: 'slack', url: 'http://chat.invalid' });
    for (let n = 1; n <= most; n++) accepted(await set(n));
    await edge(most, set, 409);
  },
  async webhookEvents(most) {
    const { admin, agent, gate, target } = await open();
    for (let n = 0; n < most; n++) await agent.http.post('/runs', { run_id: `r${n}` });
    await admin.post('/channels', { name: 'siem', kind: 'webhook', url: target.url, topics: ['events'] });
    await admin.post('/seals');
    await Promise.all(await startDeliveries(gate));
    await expect.poll(() => target.requests.length).toBeGreaterThan(1);
    expect(target.requests[0].body.data.events).toHaveLength(most);
    await admin.delete('/channels/siem');
  },
  async spanContentChars(most) {
    const { call } = await open();
    const collector = await collectTraces({ OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' });
    await collector.from(shops.node);
    await call('s', 'note', { text: x(most) }, { wait: 30 });
    const { attributes } = (await collector.finish()).named('POST');
    expect(attributes['gen_ai.tool.call.arguments']).toHaveLength(most);
  },
  async credentials(most) {
    const { admin, gate, ref } = await open({
      note: { executor: { kind: 'http', url: 'http://a.invalid', credential: 'bank' } },
    });
    const set = (owner?) => admin.post('/credentials', { name: 'bank', value: 'secret', owner });
    accepted(await set());
    await gate.db.pool.query(
      `INSERT INTO credentials (tenant_id, name, owner_id, terms, sealed, key_id, version, actor, set_at)
       SELECT tenant_id, name || n, owner_id, terms, sealed, key_id, version, actor, set_at
       FROM credentials, generate_series(3, $2::int) n WHERE tenant_id = $1`,
      [ref.tenantId, most],
    );
    accepted(await set('first@example.test'));
    refused(await set('second@example.test'), 409, most);
    accepted(await set());
  },
  async credentialDestinations(most) {
    const { admin, tenant } = await open();
    const tool = (n) => ({
      tool: `t${n}`,
      executor: { kind: 'http', url: `http://h${n}.invalid`, credential: 'bank' },
    });
    const set = async (count) => {
      await tenant.apply({ tools: times(count, tool) });
      return admin.post('/credentials', { name: 'bank', value: 'secret' });
    };
    expect((await edge(most, set, 409)).goes_to).toHaveLength(most);
  },
  async passwordAttempts(most) {
    const { gate } = await open();
    // A hash carries its own cost, and this one's is next to nothing.
    const key = scryptSync('right', 'salt', 32, { N: 16, r: 1, p: 1 }).toString('base64url');
    const email = 'admin@example.test';
    await gate.db.prisma.user.update({
      where: { email },
      data: { password_hash: `scrypt$16$1$1$${btoa('salt')}$${key}` },
    });
    const entersOn = async (attempt) => {
      for (let n = 1; n < attempt; n++) await provePassword(gate, email, 'wrong');
      return Boolean(await provePassword(gate, email, 'right'));
    };
    expect([await entersOn(most), await entersOn(most + 1)]).toEqual([true, false]);
  },
  async oauthMessageBytes(most) {
    const send = (bytes) =>
      postOAuth(shops.node.url, 'revoke', new URLSearchParams({ token: x(bytes - 'token='.length) }));
    expect([(await send(most)).status, (await send(most + 1)).status]).toEqual([200, 413]);
  },
  async appClientChars(most) {
    const register = async (more) =>
      (await registeredApp(shops.node, { redirect_uris: [REDIRECT + x(more)] })).client;
    // Four characters of the id hold three of the registration.
    const bytesIn = (chars) => Math.floor(((chars - 'app_'.length) * 3) / 4);
    const room = bytesIn(most) - bytesIn((await register(0)).client_id.length);
    expect((await register(room)).client_id).toHaveLength(most);
    expect((await register(room + 1)).error_description).toContain(String(most));
  },
  async passkeysPerPerson(most) {
    const { gate, first } = await open();
    for (let n = 0; n < most; n++) await addedPasskey(gate, first.who);
    await expect(addedPasskey(gate, first.who)).rejects.toThrow(String(most));
  },
  async pushDevices(most) {
    const { gate, first } = await open();
    const keys = { p256dh: createECDH('prime256v1').generateKeys('base64url'), auth: 'A'.repeat(22) };
    gate.pushHosts = ['push.invalid'];
    for (let n = 0; n <= most; n++)
      await addDevice(gate, first.who, { endpoint: `https://push.invalid/${n}`, keys, locale: 'en' });
    expect((await listOwnDevices(gate, first.who)).devices).toHaveLength(most);
  },
  async appsPerPerson(most) {
    const { tenant } = await open();
    const [{ who }, app] = [
      await tenant.person('apps@example.test', ['admin']),
      await registeredApp(shops.node),
    ];
    for (let n = 0; n < most; n++) await app.consent(who, 'shop');
    await expect(app.consent(who, 'shop')).rejects.toThrow(String(most));
  },
  async grantMinutes(most) {
    const { call, decide, first } = await open();
    const held = await call('s', 'local_held');
    await edge(most, (minutes) => decide(first, held, 'approve', { grant: { minutes } }), 422);
    shops.passMinutes(most - 1);
    expect(await call('at', 'local_held')).toMatchObject({ status: 'approved' });
    shops.passMinutes(1);
    expect(await call('past', 'local_held')).toMatchObject({ status: 'pending' });
  },
  async grantUses(most) {
    const { call, decide, first } = await open();
    await decide(first, await call('s', 'local_held'), 'approve', { grant: { run: true } });
    const calls = await Promise.all(times(most + 1, (n) => call(`s${n}`, 'local_held')));
    expect(calls.map(({ status }) => status).sort()).toEqual([...times(most, () => 'approved'), 'pending']);
  },
  async waitSeconds(most) {
    const { post } = await open();
    const call = (seconds) => post(`/runs/r/calls?wait=${seconds}`, { step_id: 's', tool: 'note' });
    expect(await edge(most, call, 400)).toMatchObject({ status: 'succeeded' });
  },
  async pageItems(most) {
    const { many, auditor } = await open();
    await many(most, (draft, agent, n) =>
      addRecord(draft, { agent, step_id: `s${n}`, type: 'clock', name: '' }),
    );
    const page = await edge(most, (limit) => auditor.http.get(`/runs/r/events?limit=${limit}`), 400);
    expect([page.items.length, typeof page.next_cursor]).toEqual([most, 'string']);
  },
};

for (const [name, most] of Object.entries(LIMITS)) {
  (name in SQL_EDGES ? needing(test, 'a PostgreSQL server') : test)(
    `${name} holds at ${most}, and not past it`,
    () => {
      expect(EDGES, 'a new limit needs its test here').toHaveProperty(name);
      return EDGES[name](most);
    },
  );
}
