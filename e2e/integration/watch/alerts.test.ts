import { expect, test } from 'vitest';
import { ALERT_KINDS } from '@/lib/domain/watch/alert-kinds';
import { sealAll } from '@/lib/runtime/keep-log';
import { watchTenant } from '@/lib/services/watch/watch-tenants';
import { useShop } from '../../support/shop';
import { rewriteEvent } from '../../support/tamper';

const gate = useShop({ dueWork: false });
const now = { wait: 30 };

async function decided(shop, step, kind, minutes = 0.01) {
  const held = await shop.call(step, 'pay', { amount: 1, step });
  gate.passMinutes(minutes);
  await shop.decide(shop.first, held, kind, { reason: 'Because.' });
  await shop.settled(step);
}

function lose(shop, step) {
  shop.target.on('/note', (_, response) => void response.destroy());
  return shop.call(step, 'note', { step }, now);
}

async function tampered(shop, from, to) {
  await shop.call('s', 'note', {}, now);
  await shop.agent.http.post('/runs/r/finish', { status: 'completed' });
  await sealAll(gate.node.gate);
  await rewriteEvent(gate.node.gate, shop.tenant.id, 'r', from, to);
}

/** For each kind: its rule, what falls just short of it, what sets it off, and what ends it. */
const CASES = {
  request_near_sla: {
    tool: 'pay',
    rule: { threshold: 0.5 },
    async short(shop) {
      shop.held = await shop.call('s', 'pay', { amount: 1 });
      gate.passMinutes(10);
    },
    cause: () => gate.passMinutes(6),
    cure: (shop) => shop.decide(shop.first, shop.held),
  },
  slow_approvals: {
    rule: { min_samples: 2 },
    short: (shop) => decided(shop, 'a', 'approve', 25),
    cause: (shop) => decided(shop, 'b', 'approve', 25),
    cure: (shop) => decided(shop, 'c', 'approve'),
  },
  low_rejection_rate: {
    rule: { min_samples: 2 },
    short: (shop) => decided(shop, 'a', 'approve'),
    cause: (shop) => decided(shop, 'b', 'approve'),
    cure: (shop) => decided(shop, 'c', 'reject'),
  },
  block_rate_zero: {
    rule: { min_samples: 1, window_hours: 1 },
    short: (shop) => shop.call('a', 'look', {}, now),
    async cause(shop) {
      await shop.call('b', 'unlisted');
      gate.passMinutes(61);
      await shop.call('c', 'look', {}, now);
    },
    cure: (shop) => shop.call('d', 'unlisted'),
  },
  replay_failures: {
    cause: (shop) => tampered(shop, '"risk_level":"low"', '"risk_level":"high"'),
    cure: () => gate.passMinutes(25 * 60),
  },
  frequent_recoveries: {
    rule: { threshold: 2 },
    short: (shop) => lose(shop, 'a'),
    cause: (shop) => lose(shop, 'b'),
    cure: () => gate.passMinutes(61),
  },
  old_unknown: {
    tool: 'note',
    short: async (shop) => (shop.lost = await lose(shop, 'a')),
    cause: () => gate.passMinutes(16),
    cure: (shop) =>
      shop.first.http.post(`/operations/${shop.lost.operation_id}/resolve`, {
        outcome: 'applied',
        reason: 'Seen.',
      }),
  },
  open_task: {
    tool: 'local',
    async short(shop) {
      shop.lost = await shop.call('s', 'local', {}, { claim_id: 'c' });
      gate.passMinutes(2);
      await shop.first.http.post(`/operations/${shop.lost.operation_id}/resolve`, {
        outcome: 'not_applied',
        reason: 'Not seen.',
      });
    },
    cause: (shop) => shop.agent.http.post('/runs/r/calls/s/outcome', { claim_id: 'c', status: 'succeeded' }),
    cure: (shop) =>
      shop.first.http.post(`/operations/${shop.lost.operation_id}/close-task`, { reason: 'Checked.' }),
  },
  verification_failed: {
    cause: (shop) => tampered(shop, '"actor":"gate"', '"actor":"user"'),
    cure: (shop) => rewriteEvent(gate.node.gate, shop.tenant.id, 'r', '"actor":"user"', '"actor":"gate"'),
  },
};

test.each(ALERT_KINDS)('%s fires once, is acknowledged, and resolves', async (kind) => {
  const { tool, rule, short, cause, cure } = CASES[kind];
  const shop = await gate.open();
  const admin = (await shop.tenant.person('admin@example.test', ['admin'])).http;
  await admin.post('/channels', {
    name: 'leads',
    kind: 'slack',
    url: shop.target.url,
    topics: ['requests'],
    groups: ['leads'],
  });
  await admin.post('/channels', { name: 'all', kind: 'slack', url: shop.target.url, topics: ['alerts'] });
  expect((await admin.post('/alert-rules', { kind, ...rule, escalate_to: 'leads' })).status).toBe(200);
  async function sweep() {
    await Promise.all([1, 2].map(() => watchTenant(gate.node.gate, shop.tenant.id)));
    return (await admin.get('/alerts')).body.items.filter((alert) => alert.kind === kind);
  }

  await short?.(shop);
  expect(await sweep()).toEqual([]);
  await cause(shop);
  const [alert] = await sweep();
  expect(alert.tool).toBe(tool);
  expect(await sweep()).toEqual([{ ...alert, status: 'firing' }]);
  await shop.first.http.post(`/alerts/${alert.id}/acknowledge`);
  expect(await sweep()).toMatchObject([{ status: 'acknowledged', acknowledged_by: 'first@example.test' }]);
  await cure(shop);
  expect(await sweep()).toMatchObject([{ id: alert.id, status: 'resolved' }]);

  const told = (await admin.get('/deliveries')).body.items.filter(({ notice }) => notice.alert === kind);
  const types = kind === 'request_near_sla' ? ['alert.fired'] : ['alert.fired', 'alert.resolved'];
  expect(told.map(({ channel, notice }) => `${notice.type} ${channel}`).sort()).toEqual(
    types.flatMap((type) => [`${type} all`, `${type} leads`]),
  );
});

test.each([[{ enabled: false }], [{ threshold: 600 }]])(
  'an alert whose rule becomes %j is withdrawn, and nobody is told that it has resolved',
  async (change) => {
    const shop = await gate.open();
    const admin = (await shop.tenant.person('admin@example.test', ['admin'])).http;
    await admin.post('/channels', { name: 'all', kind: 'slack', url: shop.target.url, topics: ['alerts'] });
    await lose(shop, 'a');
    gate.passMinutes(16);
    await watchTenant(gate.node.gate, shop.tenant.id);
    await admin.post('/alert-rules', { kind: 'old_unknown', ...change });
    await watchTenant(gate.node.gate, shop.tenant.id);

    expect((await admin.get('/alerts')).body.items).toMatchObject([
      { kind: 'old_unknown', status: 'withdrawn' },
    ]);
    const told = (await admin.get('/deliveries')).body.items.map(({ notice }) => notice.type);
    expect(told.sort()).toEqual(['alert.fired', 'alert.withdrawn']);
  },
);
