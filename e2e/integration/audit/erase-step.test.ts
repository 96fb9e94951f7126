import { expect, onTestFinished, test } from 'vitest';
import { getTimelineStep } from '@/lib/services/runs/get-timeline-step';
import { adminLines } from '@/lib/views/audit/admin-lines';
import { startGate } from '../../support/gate';
import { startTarget } from '../../support/target';

test('erasing what the timeline lists for a step leaves none of its target’s state', async () => {
  const [node, target] = [await startGate(), await startTarget()];
  onTestFinished(async () => void (await Promise.all([node.close(), target.close()])));
  target.on('/customer', () => ({ email: 'forget@example.com' }));
  const tenant = await node.tenant({
    tools: [
      {
        tool: 'look',
        action: 'read',
        risk_level: 'low',
        executor: { kind: 'http', method: 'GET', url: `${target.url}/customer` },
      },
      {
        tool: 'edit',
        risk_level: 'high',
        target: { read: { tool: 'look' }, version: 'current.email' },
        executor: { kind: 'agent' },
      },
    ],
    contexts: [{ name: 'prod', allowed_tools: ['look', 'edit'], network_egress: { allow: [target.host] } }],
  });
  const { http } = await tenant.agent('prod');
  await http.post('/runs', { run_id: 'r' });
  expect((await http.post('/runs/r/calls', { step_id: 's', tool: 'edit' })).body.status).toBe('pending');
  await http.post('/runs/r/finish', { status: 'cancelled' });
  const holding = async () =>
    (await node.gate.db.pool.query(`SELECT content FROM blobs WHERE content LIKE '%forget@%'`)).rows;
  expect(await holding()).not.toEqual([]);

  const admin = await tenant.person('admin@example.com', ['admin']);
  const { originals } = await getTimelineStep(node.gate, admin.who, 'r', 's');
  await admin.http.post('/runs/r/erasures', { digests: Object.keys(originals), reason: 'Asked for.' });
  expect(await holding()).toEqual([]);

  const logged = (await admin.http.get('/audit/administration')).body.items;
  const [erasure, earlier] = adminLines(logged);
  expect(erasure.length).toBeGreaterThan(1);
  expect(new Set(erasure.flatMap(({ steps }) => steps))).toEqual(new Set(['s']));
  expect(earlier[0].event_type).not.toBe('blob_erased');
});
