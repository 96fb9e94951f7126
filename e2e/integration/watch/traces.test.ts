import { AsyncLocalStorage } from 'node:async_hooks';
import { context, propagation, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { randomHex } from '@/lib/core/ids';
import { openTraces } from '@/lib/runtime/traces/open-traces';
import { Trisluice } from '@/lib/sdk';
import { readTraceSettings } from '@/lib/settings/traces';
import { httpAs } from '../../support/http';
import { connectMcp } from '../../support/mcp';
import { startChangeling } from '../../support/mcp-changeling';
import { useShop } from '../../support/shop';
import { collectTraces } from '../../support/traces';

const gate = useShop({ dueWork: false });
const SECRET = 'card 4111-1111';
const [INTERNAL, SERVER, CLIENT] = [1, 2, 3];
const ERROR = 2;

function caller(flags = '01') {
  const [traceId, spanId] = [randomHex(16), randomHex(8)];
  return { traceId, spanId, traceparent: `00-${traceId}-${spanId}-${flags}` };
}
const traceparentOf = ({ traceId, spanId }) => `00-${traceId}-${spanId}-01`;

async function open(changes?, more?, env?) {
  const shop = await gate.open(changes, more);
  const collector = await collectTraces(env);
  await collector.from(gate.node);
  const from = caller();
  const send = async (step_id, tool, params = { amount: 1, note: SECRET }, { traceparent } = from) => {
    const http = httpAs(gate.node.url, shop.agent.key, { traceparent, tracestate: 'a=4111-1111' });
    return (await http.post(`/runs/r/calls?wait=${tool === 'note' ? 30 : 0}`, { step_id, tool, params }))
      .body;
  };
  return { ...shop, collector, from, send };
}

test('a call joins its caller’s trace, passes it on to the target, and shows no content', async () => {
  const { send, collector, from, target, events } = await open();
  target.on('/note', () => ({ said: SECRET }));
  const { operation_id } = await send('s', 'note');
  const { tree, named, text } = await collector.finish();

  expect(tree(from)).toEqual({ 'POST /api/v1/runs/:run/calls': { 'execute_tool note': { POST: {} } } });
  expect(named('execute_tool note')).toMatchObject({
    kind: INTERNAL,
    service: 'trisluice',
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'note',
      'gen_ai.tool.call.id': 's',
      'gen_ai.conversation.id': 'r',
      'trisluice.operation_id': operation_id,
    },
  });
  expect(named('POST')).toMatchObject({ kind: CLIENT, attributes: { 'http.response.status_code': 200 } });
  expect(target.effects[0].headers.traceparent).toBe(traceparentOf(named('POST')));
  expect(target.effects[0].headers).not.toHaveProperty('tracestate');
  expect((await events())[1].traceparent).toBe(traceparentOf(named('POST /api/v1/runs/:run/calls')));
  expect(text).not.toMatch(/4111-|\/note/);
});

test('a call that is edited an hour later, on another node, stays in its trace with the wait, and replays', async () => {
  const { send, collector, from, first, target, settled, auditor } = await open({
    pay: { approval_policy: { sla_minutes: 600 } },
  });
  const { approval_id, action_hash } = await send('s', 'pay');
  const other = await gate.node.anotherNode();
  onTestFinished(other.close);
  await collector.from(other);
  other.gate.clock.shift(3_600_000);
  const edit = { kind: 'edit', action_hash, params: { amount: 2 }, reason: SECRET };
  await httpAs(other.url, first.token).post(`/approvals/${approval_id}/decisions`, edit);
  await settled('s');
  const { spans, named, text } = await collector.finish();

  const own = spans.filter(({ traceId }) => traceId === from.traceId);
  const calls = own.filter(({ name }) => name === 'execute_tool pay');
  const [edited, ran] = ['edited', 'succeeded'].map((status) =>
    calls.find(({ attributes }) => attributes['trisluice.status'] === status),
  );
  const request = named('POST /api/v1/runs/:run/calls').spanId;
  expect(calls.map(({ parentSpanId }) => parentSpanId)).toEqual([request, request]);
  const wait = own.find(
    ({ name, parentSpanId }) => name === 'wait_for_approval' && parentSpanId === edited.spanId,
  );
  expect(Math.round(wait.ms / 60_000)).toBe(60);
  expect(named('POST').parentSpanId).toBe(ran.spanId);
  expect(target.effects[0].headers.traceparent).toBe(traceparentOf(named('POST')));
  expect(text).not.toMatch(/4111-|example\.test/);
  expect((await auditor.http.post('/runs/r/replay')).body).toMatchObject({ identical: true });
});

test('a call that did not succeed is an error with its code, and one that is not sampled sends nothing', async () => {
  const { send, collector, decide, first, target } = await open();
  await send('a', 'pay', { amount: 9_000 });
  await decide(first, await send('b', 'pay'), 'reject');
  const unsampled = caller('00');
  await send('c', 'note', {}, unsampled);
  await send('d', 'note', {}, { traceparent: 'nonsense' });
  const { spans } = await collector.finish();

  const calls = spans.filter(({ name }) => name.startsWith('execute_tool'));
  expect(calls.map(({ attributes, status }) => [attributes['error.type'], status.code === ERROR])).toEqual([
    ['constraint_violated', true],
    ['rejected_by_approver', true],
    [undefined, false],
  ]);
  expect(spans.filter(({ traceId }) => traceId === unsampled.traceId)).toEqual([]);
  expect(target.effects[0].headers.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));
});

test('over MCP, `_meta` is the parent and the header a link, and the server behind gets it in `_meta`', async () => {
  const upstream = await startChangeling({ echo: {} });
  onTestFinished(upstream.close);
  const tenant = await gate.node.tenant({
    servers: [{ name: 'up', url: upstream.url }],
    tools: [
      {
        tool: 'say',
        action: 'read',
        risk_level: 'low',
        executor: { kind: 'mcp', server: 'up', name: 'echo' },
      },
    ],
    contexts: [
      { name: 'desk', allowed_tools: ['*'], network_egress: { allow: [new URL(upstream.url).host] } },
    ],
  });
  const collector = await collectTraces();
  await collector.from(gate.node);
  const [inMeta, inHeader] = [caller(), caller()];
  const { key } = await tenant.agent('desk');
  const { client } = await connectMcp(
    '2025',
    gate.node.url,
    key,
    'r',
    {},
    { traceparent: inHeader.traceparent },
  );
  await client.callTool({
    name: 'say',
    arguments: { text: SECRET },
    _meta: { traceparent: inMeta.traceparent },
  });
  const { tree, named, text } = await collector.finish();

  expect(tree(inMeta)).toEqual({ 'tools/call say': { 'execute_tool say': { 'tools/call echo': {} } } });
  expect(named('tools/call say')).toMatchObject({
    kind: SERVER,
    links: [{ traceId: inHeader.traceId }],
    attributes: { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'say' },
  });
  expect(upstream.metas).toMatchObject([{ traceparent: traceparentOf(named('tools/call echo')) }]);
  expect(text).not.toContain('4111-');
});

test('a model’s turn through the proxy has its tokens and none of its words', async () => {
  const { collector, from, agent, target, reconfigure } = await open();
  await reconfigure({}, { models: { openai: { url: target.url } } });
  target.on('/chat/completions', () => ({
    choices: [{ message: { role: 'assistant', content: SECRET } }],
    usage: { prompt_tokens: 30, completion_tokens: 5 },
  }));
  const http = httpAs(gate.node.url, agent.key, { traceparent: from.traceparent });
  await http.post('/openai/chat/completions', { model: 'm', messages: [{ role: 'user', content: SECRET }] });
  const { tree, named, text } = await collector.finish();

  expect(tree(from)).toEqual({ 'POST /api/v1/openai/chat/completions': { 'chat m': {} } });
  expect(named('chat m').attributes).toMatchObject({
    'gen_ai.provider.name': 'openai',
    'gen_ai.usage.input_tokens': 30,
    'gen_ai.usage.output_tokens': 5,
  });
  expect(target.effects[0].headers.traceparent).toBe(traceparentOf(named('chat m')));
  expect(text).not.toContain('4111-');
});

test('the SDK sends the span that is active in the agent, for a call and for a question', async () => {
  const { collector, from, agent } = await open();
  const storage = new AsyncLocalStorage();
  const active = () => storage.getStore() ?? ROOT_CONTEXT;
  context.setGlobalContextManager({
    active,
    with: (to, work) => storage.run(to, work),
    disable: () => undefined,
  });
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  onTestFinished(() => (context.disable(), propagation.disable()));
  const run = await new Trisluice({ url: gate.node.url, key: agent.key }).openRun({ run_id: 'sdk' });
  await context.with(trace.setSpanContext(ROOT_CONTEXT, { ...from, traceFlags: 1 }), async () => {
    await run.call('note', {});
    await run.ask('Which one?', { wait: false });
  });
  await run.finish('completed');
  expect((await collector.finish()).tree(from)).toEqual({
    'POST /api/v1/runs/:run/calls': { 'execute_tool note': { POST: {} } },
    'POST /api/v1/runs/:run/questions': { wait_for_answer: {} },
  });
});

test('content is sent only when asked for, and never of a tool with a sensitive field', async () => {
  const env = { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true', OTEL_SERVICE_NAME: 'gate-eu' };
  const { send, collector, reconfigure } = await open({}, {}, env);
  await send('a', 'note', { note: 'plain' });
  await reconfigure({ note: { sensitive: ['note'] } });
  await send('b', 'note');
  const { named, text } = await collector.finish();
  expect(named('POST')).toMatchObject({
    service: 'gate-eu',
    attributes: {
      'gen_ai.tool.call.arguments': '{"note":"plain"}',
      'gen_ai.tool.call.result': '{"ok":true}',
    },
  });
  expect(text).not.toContain('4111-');
});

test('with traces off, nothing is passed on or logged', async () => {
  const { agent, target, events } = await gate.open();
  const http = httpAs(gate.node.url, agent.key, { traceparent: caller().traceparent });
  await http.post('/runs/r/calls?wait=30', { step_id: 's', tool: 'note' });
  expect(JSON.stringify([target.effects, await events()])).not.toContain('traceparent');
  expect(target.effects).toHaveLength(1);
});

test('OpenTelemetry’s variables turn traces on and off, and a protocol that is not spoken only warns', async () => {
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:1' };
  for (const off of [{}, { ...on, OTEL_SDK_DISABLED: 'TRUE' }, { ...on, OTEL_TRACES_EXPORTER: 'none' }])
    expect(readTraceSettings(off)).toBeUndefined();
  expect(readTraceSettings(on)).toMatchObject({ protocol: 'http/protobuf', content: false });
  const logger = { warn: vi.fn() };
  const grpc = readTraceSettings({ ...on, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' });
  expect([await openTraces({ logger }, grpc), logger.warn.mock.calls.length]).toEqual([undefined, 1]);
});
