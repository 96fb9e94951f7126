import { beforeAll, describe, expect, test } from 'vitest';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { httpAs } from '../../support/http';
import { useShop } from '../../support/shop';

const gate = useShop();
let urls;
beforeAll(async () => void (urls = [gate.node.url, (await gate.node.anotherNode()).url]));

const numbers = (count) => Array.from({ length: count }, (_, n) => n);
const times = (count, work) => Promise.all(numbers(count).map(work));

/** Each call has a run of its own, and the two nodes take turns. */
async function openRuns(shop, count) {
  await times(count, (n) => shop.agent.http.post('/runs', { run_id: `r${n}` }));
  return async (n, path, body, node = n) =>
    (await httpAs(urls[node % 2], shop.agent.key).post(`/runs/r${n}/calls${path}`, body)).body;
}

/** How many statements the first node sends while `work` runs. */
async function statementsOf(work) {
  const { pool } = gate.node.gate.db;
  const query = pool.query;
  let count = 0;
  pool.query = function (...sent) {
    count += 1;
    return query.apply(this, sent);
  };
  await work().finally(() => (pool.query = query));
  return count;
}

describe('a lock', () => {
  const LOCKED = { target: { resource: "'ledger'" } };

  test('is taken in the order of arrival on two nodes, and never by two', async () => {
    const shop = await gate.open({ note: LOCKED });
    const post = await openRuns(shop, 12);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    let [inside, most] = [0, 0];
    shop.target.on('/note', async () => {
      most = Math.max(most, ++inside);
      await released;
      inside -= 1;
      return {};
    });
    const arrivals = [7, 2, 11, 0, 5, 9, 4, 10, 1, 8, 3, 6];
    for (const n of arrivals) await post(n, '', { step_id: 's', tool: 'note', params: { n } });
    release();
    for (const n of arrivals) expect((await shop.settled('s', `r${n}`)).status).toBe('succeeded');
    expect([shop.target.effects.map(({ body }) => body.n), most]).toEqual([arrivals, 1]);
  });

  test('goes to the agent that has waited the longest, and passes over one that has gone', async () => {
    const shop = await gate.open({ local: LOCKED });
    const post = await openRuns(shop, 4);
    const claim = (n, query = '') => post(n, `/s/claim${query}`, { claim_id: 'c', params: { n } });
    const finish = (n) => post(n, '/s/outcome', { claim_id: 'c', status: 'succeeded' });
    for (const n of numbers(4)) {
      await post(n, '', { step_id: 's', tool: 'local', params: { n } });
      expect((await claim(n)).claimed ?? false).toBe(n === 0);
    }

    await finish(0);
    expect(await claim(2)).toMatchObject({ code: 'resource_locked' });
    expect((await claim(1)).claimed).toBe(true);
    const next = claim(2, '?wait=30');
    await finish(1);
    expect((await next).claimed).toBe(true);

    await finish(2);
    await post(0, '', { step_id: 'late', tool: 'local', params: { n: 9 } });
    const late = () => post(0, '/late/claim', { claim_id: 'c', params: { n: 9 } });
    expect(await late()).toMatchObject({ code: 'resource_locked' });
    gate.passMinutes(0.2);
    try {
      expect((await late()).claimed).toBe(true);
    } finally {
      gate.passMinutes(-0.2);
    }
  });

  test('is not kept from the others by a waiting call that is cancelled', async () => {
    const shop = await gate.open({ note: LOCKED, local: LOCKED });
    const post = await openRuns(shop, 3);
    await post(0, '', { step_id: 's', tool: 'local', claim_id: 'c' });
    for (const n of [1, 2]) await post(n, '', { step_id: 's', tool: 'note', params: { n } });
    await post(1, '/s/cancel', {});
    await post(0, '/s/outcome', { claim_id: 'c', status: 'succeeded' });
    expect((await shop.settled('s', 'r2')).status).toBe('succeeded');
    expect(shop.target.effects.map(({ body }) => body.n)).toEqual([2]);
  });
});

describe('a limit', () => {
  const limited = (max) => ({
    note: { limits: [{ sum: 'params.n', window_minutes: 60, max, then: 'deny' }] },
  });
  const note = (step_id, n) => ({ step_id, tool: 'note', params: { n, step_id } });

  test('is filled to its cap and no further by waves of calls on two nodes', async () => {
    const shop = await gate.open(limited(100));
    const post = await openRuns(shop, 10);
    for (const wave of numbers(4)) await times(10, (n) => post(n, '?wait=60', note(`s${wave}`, 3)));
    expect(shop.target.effects).toHaveLength(33);
    expect((await post(0, '?wait=60', note('last', 1))).status).toBe('succeeded');
    expect((await post(1, '?wait=60', note('over', 1))).code).toBe('limit_exceeded');
    expect((await verifyStore(gate.node.gate, shop.auditor.who)).ok).toBe(true);
  });

  test('gives a failed call’s amount back to a node that had counted it', async () => {
    const shop = await gate.open(limited(10));
    const post = await openRuns(shop, 2);
    await post(1, '?wait=60', note('a', 1));
    shop.target.on('/note', ({ body }, response) => (body.n === 8 ? response.writeHead(400).end() : {}));
    expect((await post(0, '?wait=60', note('b', 8))).status).toBe('failed');
    expect((await post(1, '?wait=60', note('c', 9))).status).toBe('succeeded');
  });

  test('that is far from its cap costs runs that race for it no statement a call', async () => {
    const shop = await gate.open(limited(1e6));
    const post = await openRuns(shop, 16);
    const wave = (step) => times(16, (n) => post(n, '?wait=60', note(step, 1), 0));
    await wave('warm');
    expect(await statementsOf(() => wave('counted'))).toBeLessThanOrEqual(16 * 3);
    expect(shop.target.effects).toHaveLength(32);
  });
});

test('a run’s parallel calls are each recorded once, and a repeated step is sent once', async () => {
  const shop = await gate.open();
  const answers = await times(40, (n) => shop.call(`s${n % 20}`, 'note', { n: n % 20 }, { wait: 60 }));
  expect(answers.map(({ status }) => status)).toEqual(Array(40).fill('succeeded'));
  expect(shop.target.effects.map(({ body }) => body.n).sort((a, b) => a - b)).toEqual(numbers(20));
  expect((await verifyStore(gate.node.gate, shop.auditor.who)).ok).toBe(true);
});
