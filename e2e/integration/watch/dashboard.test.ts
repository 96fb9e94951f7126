import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { replaySample } from '@/lib/services/watch/replay-sample';
import { packagePath } from '@/lib/settings/package-path';
import { startGate } from '../../support/gate';
import { needing } from '../../support/programs';
import { openShop } from '../../support/shop';
import { startTarget } from '../../support/target';

let node, target, shop;
const dashboard = async (query, view = '') =>
  (await shop.auditor.http.get(`/dashboard${view}?${new URLSearchParams(query)}`)).body;

/** The clock stands still at each time, so that every wait is exact. */
const at = (time) => void (node.gate.clock.now = () => Date.parse(`2036-03-${time}Z`));

/* Midnight falls at 00:00 on the 10th in UTC, and at 16:00 on the 9th in Shanghai. */
beforeAll(async () => {
  [node, target] = [await startGate({ dueWork: false }), await startTarget()];
  node.gate.clock.onDatabase = () => new Date('2100-01-01');
  at('09T10:00:00');
  shop = await openShop(node, target);
  const { call, decide, first, second, agent, read, settled } = shop;
  async function request(step, asked, decided, kind, more) {
    at(asked);
    const held = await call(step, 'pay', { amount: 100, step });
    at(decided);
    await (kind ? decide(kind === 'approve' ? first : second, held, kind, more) : read(step));
    await settled(step);
  }
  await request('a', '09T10:00:00', '09T10:01:00', 'approve');
  await call('b', 'pay', { amount: 9_000 });
  await request('c', '09T17:00:00', '09T17:02:00', 'reject', { reason: 'No.' });
  await request('d', '09T23:58:00', '10T00:03:00', 'approve');
  await request('e', '10T01:00:00', '10T01:10:00', 'edit', { params: { amount: 50 } });
  await request('f', '10T02:00:00', '10T03:00:00');
  target.on('/note', (_, response) => void response.destroy());
  await call('g', 'note', {}, { wait: 30 });
  await agent.http.post('/runs/r/records', {
    step_id: 'm',
    type: 'model',
    input_tokens: 700,
    output_tokens: 50,
  });
  await agent.http.post('/runs/r/finish', { status: 'completed' });
  await replaySample(node.gate, shop.tenant.id);
});
afterAll(() => Promise.all([node.close(), target.close()]));

test('a day in UTC has the figures of its own calls, and the day before it those of its own', async () => {
  const { current, previous, series } = await dashboard({ days: 1 });
  // e, its replacement, f and g. The waits are 600 s, and 1,800 s until f's deadline.
  expect(current).toMatchObject({
    calls: 4,
    block_rate: 0,
    edited: 1,
    expired: 1,
    rejection_rate: 0,
    recoveries: 1,
    unknown: 1,
    tokens: 750,
    pending_mean: 1_200,
    pending_median: 1_200,
    pending_p95: 1_740,
    sla_mean: 1_800,
    replay_rate: 1,
  });
  // a to d, which waited 60, 120 and 300 s.
  expect(previous).toMatchObject({
    calls: 4,
    block_rate: 1 / 4,
    rejection_rate: 1 / 3,
    recoveries: 0,
    tokens: null,
    replay_rate: null,
    pending_mean: 160,
    pending_median: 120,
    pending_p95: expect.closeTo(282),
  });
  expect(series.map(({ calls }) => calls)).toEqual([0, 2, 1, 1]);
});

test('in Shanghai the same calls fall on other days', async () => {
  const { from, current, series } = await dashboard({ days: 2, time_zone: 'Asia/Shanghai' });
  expect([from, current.calls, current.pending_mean]).toEqual([
    '2036-03-08T16:00:00.000Z',
    8,
    (60 + 120 + 300 + 600 + 1_800) / 5,
  ]);
  expect(series).toMatchObject([
    { calls: 2, block_rate: 1 / 2, rejection_rate: 0, pending_median: 60 },
    { calls: 6, block_rate: 0, rejection_rate: 1 / 3, pending_median: 450, pending_mean: 705 },
  ]);
});

test('a day on which the clocks change has 23 hours', async () => {
  const { from, to, series } = await dashboard({
    days: 1,
    until: '2036-03-09',
    time_zone: 'America/New_York',
  });
  expect([from, to, series.length]).toEqual(['2036-03-09T05:00:00.000Z', '2036-03-10T04:00:00.000Z', 23]);
});

test('filters narrow every figure, and nothing to measure is null', async () => {
  const { current, by_tool, by_risk } = await dashboard({
    tool: 'pay',
    environment: 'prod',
    agent: 'test-agent',
  });
  expect([current.calls, current.closed, by_tool]).toEqual([
    7,
    5,
    [{ tool: 'pay', risk_level: 'high', calls: 7, blocked: 1 }],
  ]);
  expect(by_risk.map(({ calls }) => calls)).toEqual([0, 0, 7, 0]);
  expect((await dashboard({ environment: 'staging' })).current).toMatchObject({
    block_rate: null,
    rejection_rate: null,
    pending_mean: null,
    replay_rate: null,
  });
  expect((await dashboard({ time_zone: 'Mars/Olympus' })).status).toBe(400);
});

test('a figure opens the calls behind it', async () => {
  const { from, to, current } = await dashboard({ days: 1 });
  const behind = async (filter) =>
    (await shop.auditor.http.get(`/audit/calls?from=${from}&to=${to}&${filter}`)).body.items.map(
      ({ step_id }) => step_id,
    );
  expect([
    await behind('only=recoveries'),
    await behind('verdict=expired'),
    await behind('risk_level=low'),
  ]).toEqual([['g'], ['f'], ['g']]);
  // The edit's replacement asked for approval too, and never waited.
  expect([await behind('only=closed_requests'), current.closed]).toEqual([['f', 'e'], 2]);
});

needing(test, 'promtool')(
  'promtool accepts the metrics and the rules, which use only those metrics',
  async () => {
    const scrape = ({ token }) =>
      fetch(`${node.url}/api/metrics`, { headers: { authorization: `Bearer ${token}` } });
    const text = await (await scrape(shop.auditor)).text();
    expect(text).toContain('trisluice_calls_total{status="blocked"} 1\n');
    expect(text).toContain('trisluice_approval_wait_seconds_total 2880\n');
    expect((await scrape(shop.first)).status).toBe(403);

    const rules = packagePath('examples/monitoring/rules.yml');
    execFileSync('promtool', ['check', 'metrics'], { input: text });
    execFileSync('promtool', ['check', 'rules', rules]);
    for (const [name] of readFileSync(rules, 'utf8').matchAll(/trisluice_\w+/g))
      expect(text).toContain(`# TYPE ${name} `);
  },
);

test('quick approvals in a row are shown as such, and their tool is offered for a rule with its backtest', async () => {
  const { call, decide, second, agent } = shop;
  await agent.http.post('/runs', { run_id: 'later' });
  for (let n = 10; n < 30; n++) {
    at(`20T10:${n}:00`);
    const held = await call(`s${n}`, 'pay', { amount: n }, { run: 'later' });
    at(`20T10:${n}:03`);
    await decide(second, held);
  }
  expect(await dashboard({ days: 1 }, '/review-quality')).toMatchObject({
    reviewers: [
      { email: 'second@example.test', votes: 20, median_seconds: 3, longest_streak: 20, hasty: true },
    ],
    candidates: [
      {
        tool: 'pay',
        rule: { when: 'has(params.amount) && params.amount >= 10 && params.amount <= 29' },
        backtest: { counts: { looser: 20, rejected_now_runs: 0 } },
      },
    ],
  });
  expect((await dashboard({ days: 30 }, '/review-quality')).candidates).toEqual([]);
});
