import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { canonicalJson, sha256 } from '@/lib/core/hash';
import { startDeliveries } from '@/lib/runtime/deliver';
import { httpAs } from '../../support/http';
import { useShop } from '../../support/shop';

const gate = useShop({ dueWork: false });
const SECRET = 'card 4111-1111';

const hashes = (events) => events.map(({ hash }) => hash);

async function open() {
  const shop = await gate.open();
  const { db, clock } = gate.node.gate;
  const tenant_id = shop.tenant.id;
  async function page(cursor = '', limit = 500, http = shop.auditor.http) {
    clock.shift(1_000);
    return (await http.get(`/events?limit=${limit}&cursor=${cursor}`)).body;
  }
  return {
    ...shop,
    page,
    seal: () => shop.auditor.http.post('/seals'),
    stored: () => db.prisma.event.findMany({ where: { tenant_id } }),
    async run(run) {
      await shop.agent.http.post('/runs', { run_id: run });
      await shop.call('s', 'note', { note: SECRET }, { run, wait: 30, reason: SECRET });
    },
    async follow(cursor = '', limit = 500) {
      const pages = [];
      do pages.push(await page(pages.at(-1)?.next_cursor ?? cursor, limit));
      while (pages.at(-1).has_more);
      return { pages, events: pages.flatMap(({ items }) => items), cursor: pages.at(-1).next_cursor };
    },
    /** As the store's owner, past the triggers. */
    remove: (conditions) =>
      db.prisma.$transaction(async (tx) => {
        await tx.$executeRawUnsafe('SET LOCAL session_replication_role = replica');
        for (const [table, condition] of Object.entries(conditions))
          await tx.$executeRawUnsafe(`DELETE FROM ${table} WHERE tenant_id = $1 AND ${condition}`, tenant_id);
      }),
  };
}

test('the feed has each of the tenant’s events once, in one order whatever the page size, and no content', async () => {
  const [{ run, follow, stored, seal, call }, other] = [await open(), await open()];
  await Promise.all([run('a'), other.run('a')]);
  await seal();
  await call('t', 'pay', { amount: 1, note: SECRET }, { run: 'a' });
  await run('b');
  const { events } = await follow();

  expect(hashes(events).sort()).toEqual(hashes(await stored()).sort());
  for (const limit of [1, 2, 7]) expect(hashes((await follow('', limit)).events)).toEqual(hashes(events));
  for (const { hash, ...body } of events) expect(sha256(canonicalJson(body))).toBe(hash);
  const ofRun = events.filter(({ run_id }) => run_id === 'a').map(({ seq }) => seq);
  expect(ofRun).toEqual(ofRun.map((_, at) => at + 1));
  expect(JSON.stringify(events)).not.toContain('4111-');
});

test('an empty page’s cursor gives the next call’s events at once, and only to its own tenant', async () => {
  const { run, follow, page, auditor } = await open();
  const seals = async () => (await auditor.http.get('/seals')).body.items.length;
  const [empty, before] = [await page((await follow()).cursor), await seals()];
  expect(empty).toEqual({ items: [], next_cursor: expect.any(String), has_more: false });
  await page(empty.next_cursor);
  expect(await seals()).toBe(before);

  await run('a');
  const { items } = (await auditor.http.get(`/events?cursor=${empty.next_cursor}`)).body;
  expect(items.map(({ event_type }) => event_type)).toEqual(['run_started', 'tool_call', 'call_outcome']);
  expect(await (await open()).page(empty.next_cursor)).toMatchObject({ code: 'invalid_request' });
});

test('followers on two nodes miss nothing while both nodes commit and seal', async () => {
  const { auditor, agent, page, follow, stored } = await open();
  const second = await gate.node.anotherNode();
  onTestFinished(second.close);
  const nodes = [gate.node, second];
  let writing = true;
  const followers = nodes.map(async ({ url, gate: { clock } }) => {
    const seen = [];
    for (let [cursor, last] = ['', false]; ; last = !writing) {
      clock.shift(1_000);
      const { items, next_cursor, has_more } = await page(cursor, 9, httpAs(url, auditor.token));
      seen.push(...hashes(items));
      cursor = next_cursor;
      if (last && !has_more) return seen;
    }
  });
  await Promise.all(
    [0, 1, 2, 3].map(async (writer) => {
      const http = httpAs(nodes[writer % 2].url, agent.key);
      await http.post('/runs', { run_id: `w${writer >> 1}` });
      for (let n = 0; n < 8; n++)
        await http.post(`/runs/w${writer >> 1}/records`, {
          step_id: `${writer}-${n}`,
          type: 'model',
          input: n,
        });
    }),
  );
  writing = false;
  const all = hashes((await follow()).events);
  expect(await Promise.all(followers)).toEqual([all, all]);
  expect([all.length, all.length > 34]).toEqual([(await stored()).length, true]);
});

test('a follower is told if events were removed before it read them, and not otherwise', async () => {
  const { run, follow, page, remove } = await open();
  const { cursor: early } = await follow();
  await run('gone');
  const { next_cursor: within } = await page(early, 1);
  const { cursor: late } = await follow(early);
  await run('kept');
  await remove({ events: `stream_id = 'run:gone'` });

  const kept = Array(3).fill({ run_id: 'kept' });
  for (const cursor of [early, within])
    expect(await page(cursor)).toMatchObject({ items: kept, missed: true });
  const { items, missed } = await page(late);
  expect([items, missed]).toMatchObject([kept, undefined]);
  await remove({ events: `stream_id = 'run:kept' AND seq = 2` });
  expect(await page(late)).toMatchObject({ items: [{ seq: 1 }, { seq: 3 }], missed: true });
});

test.each([0, 1, 4])(
  'a cursor from after a backup goes back to it, %i seals after its restore',
  async (seals) => {
    const { run, follow, page, seal, remove } = await open();
    const { number, size } = (await seal()).body;
    const atBackup = await follow();
    for (const lost of ['lost-1', 'lost-2']) await run(lost).then(seal);
    const [ahead, behind] = [await follow(), await page('', 2)];
    const isLost = `stream_id LIKE 'run:lost-%'`;
    await remove({
      events: isLost,
      streams: isLost,
      seals: `number > ${number}`,
      seal_leaves: `position >= ${size}`,
    });
    for (let n = 0; n < seals; n++) await run(`new-${n}`).then(seal);

    const all = hashes((await follow()).events);
    const resumed = await follow(ahead.cursor, 2);
    expect(hashes([...atBackup.events, ...resumed.events])).toEqual(all);
    expect(resumed.pages.map(({ restored }) => restored)).toEqual([true, ...Array(resumed.pages.length - 1)]);
    expect(hashes([...behind.items, ...(await follow(behind.next_cursor)).events])).toEqual(all);
    expect((await page(atBackup.cursor)).restored).toBeUndefined();
  },
);

async function openWebhook() {
  const shop = await open();
  const admin = (await shop.tenant.person('admin@example.test', ['admin'])).http;
  const channel = { name: 'siem', kind: 'webhook', url: `${shop.target.url}/siem`, topics: ['events'] };
  const { secret } = (await admin.post('/channels', channel)).body;
  onTestFinished(() => admin.delete('/channels/siem'));
  const [posts, taken] = [[], []];
  const receiver = { refuse: (_): number | undefined => undefined };
  shop.target.on('/siem', ({ text, headers }, response) => {
    const { data } = new Webhook(secret).verify(text, headers);
    const status = receiver.refuse(data);
    posts.push({ id: headers['webhook-id'], ...data });
    if (status) return response.writeHead(status).end();
    taken.push(...data.events);
    return {};
  });
  async function deliver(afterMs = 0) {
    gate.node.gate.clock.shift(afterMs);
    await Promise.all(await startDeliveries(gate.node.gate));
  }
  const state = async () => (await admin.get('/channels')).body.items[0];
  return { ...shop, admin, channel, posts, taken, receiver, deliver, state };
}

test('a webhook gets the feed in order, signed, and after a failure waits and sends the same page again', async () => {
  const { run, seal, follow, call, deliver, posts, taken, receiver, state } = await openWebhook();
  await seal();
  await deliver();
  await call('held', 'pay', { amount: 1 });
  await run('a');
  const { sealed_at } = (await seal()).body;
  receiver.refuse = () => 500;
  await deliver();
  await deliver(1_000);
  expect(posts).toHaveLength(2);
  expect(await state()).toMatchObject({
    failing: true,
    feed: { behind_since: sealed_at, error: 'HTTP 500' },
  });

  receiver.refuse = () => undefined;
  await deliver(5_000);
  await deliver(5_000);
  expect(posts.slice(2)).toEqual([posts[1]]);
  expect(taken).toEqual((await follow()).events);
  const { failing, feed } = await state();
  expect([failing, feed]).toEqual([false, {}]);
});

test('a webhook that finds a page too large gets smaller ones, and is told of events that it missed', async () => {
  const { run, seal, follow, deliver, posts, taken, receiver, state, remove } = await openWebhook();
  receiver.refuse = ({ events }) => (events.length > 3 ? 413 : undefined);
  await seal();
  await deliver();
  await run('gone');
  await seal();
  await remove({ events: `stream_id = 'run:gone'` });
  await deliver();
  expect(taken).toEqual((await follow()).events);
  expect(posts.filter(({ missed }) => missed)).toMatchObject([{ events: [] }]);
  expect(await state()).toMatchObject({ failing: false, feed: { missed_at: expect.any(String) } });
});

test('only a webhook that asks for the events gets them', async () => {
  const { admin, channel, seal, deliver, posts } = await openWebhook();
  expect((await admin.post('/channels', { ...channel, kind: 'slack' })).body.detail).toContain(
    'only for a webhook',
  );
  await admin.post('/channels', { ...channel, topics: undefined, url: undefined });
  await seal();
  await deliver();
  expect(posts).toEqual([]);
});
