import { expect, onTestFinished, test, vi } from 'vitest';
import { readHead } from '@/lib/log/read';
import { readBlobs } from '@/lib/log/read-blobs';
import { locateRequest } from '@/lib/queries/review/requests';
import { useShop } from '../../support/shop';

const shops = useShop();

async function twoRuns() {
  const shop = await shops.open();
  await shop.agent.http.post('/runs', { run_id: 'q' });
  const held = await Promise.all(
    ['r', 'q'].map((run) => shop.call(`in-${run}`, 'pay', { run, amount: 1 }, { run })),
  );
  return { held, db: shops.node.gate.db, tenantId: shop.first.who.tenantId };
}

test('reads of one turn share a statement, and each gets only its own answer', async () => {
  const { held, db, tenantId } = await twoRuns();
  const query = vi.spyOn(db.pool, 'query');
  onTestFinished(() => query.mockRestore());
  const sent = (name) => query.mock.calls.filter(([one]) => one.name === name).length;

  const heads = await Promise.all(
    ['q', 'absent', 'r'].map((runId) => readHead(db, { tenantId, runId }, ['in-r', 'in-q'])),
  );
  expect(heads.map(({ run, steps }) => [run?.run_id, steps.map(({ step_id }) => step_id)])).toEqual([
    ['q', ['in-q']],
    [undefined, []],
    ['r', ['in-r']],
  ]);

  const digest = heads[0].steps[0].params_digest;
  const blobs = await Promise.all(['r', 'q'].map((run_id) => readBlobs(db, tenantId, [{ run_id, digest }])));
  expect(blobs.map((found) => found.get(digest))).toEqual([undefined, { run: 'q', amount: 1 }]);

  const ids = [held[1].approval_id, 'absent', held[0].approval_id, held[1].approval_id];
  const places = await Promise.all(ids.map((id) => locateRequest(db, tenantId, id)));
  expect(places.map((place) => place?.step_id)).toEqual(['in-q', undefined, 'in-r', 'in-q']);
  expect(['read_heads', 'read_blobs', 'find_approvals'].map(sent)).toEqual([1, 1, 1]);
});

test('a read is never shared with another tenant', async () => {
  const [{ held, db, tenantId }, other] = [await twoRuns(), await twoRuns()];
  const tenants = [tenantId, other.tenantId];
  const places = await Promise.all(tenants.map((id) => locateRequest(db, id, held[0].approval_id)));
  expect(places).toEqual([{ run_id: 'r', step_id: 'in-r' }, undefined]);
});

test('all who meet a new version of the authority wait for one loading of it', async () => {
  const { db, tenantId } = await twoRuns();
  const { authorities } = shops.node.gate;
  await db.prisma.tenant.update({ where: { id: tenantId }, data: { authority_version: { increment: 1 } } });
  const loaded = await Promise.all([1, 2, 3].map(() => authorities.current(tenantId)));
  expect(new Set(loaded).size).toBe(1);
});
