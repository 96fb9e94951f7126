import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { doBlobChore } from '@/lib/log/blob-chores';
import { startGate } from '../../support/gate';
import { needing } from '../../support/programs';
import { NOTES, recordedTenant, recordRun } from '../../support/proof';
import { sweep } from '../../support/retention';
import { startSeaweed } from '../../support/seaweed';

const LARGE = '仓库 '.repeat(60_000);

needing(describe, 'SeaweedFS')('a large blob, with a bucket', () => {
  let seaweed, node;
  beforeAll(async () => {
    seaweed = await startSeaweed();
    node = await startGate({ dueWork: false, env: seaweed.env });
  }, 180_000);
  afterAll(() => node.close().finally(seaweed.stop));

  async function doChores() {
    while (await doBlobChore(node.gate.db, Date.now() + 1_000));
  }

  async function moved() {
    const tenant = await recordedTenant(node);
    await recordRun(tenant.agent, 'large', LARGE);
    await doChores();
    const { rows } = await node.gate.db.pool.query(
      'SELECT tenant_id, stream_id, digest FROM blobs WHERE tenant_id = $1 AND content IS NULL',
      [tenant.id],
    );
    expect(rows).toHaveLength(1);
    return {
      ...tenant,
      blob: rows[0],
      faults: async () => (await tenant.auditor.http.post('/verify')).body.faults,
    };
  }

  test('leaves the database, and is still read, verified and exported', async () => {
    const { agent, auditor, faults } = await moved();
    expect((await agent.http.get('/runs/large/calls/s')).body.result).toBe(LARGE);
    expect(await faults()).toEqual([]);
    expect((await auditor.http.get('/runs/large/bundle')).body.blobs).toContainEqual(
      expect.objectContaining({ content: JSON.stringify(LARGE) }),
    );
  });

  test('is found changed or missing there, and is never served changed', async () => {
    const { agent, blob, faults } = await moved();
    await node.gate.db.bucket.put(blob, '"other"');
    expect(await faults()).toMatchObject([
      { seq: 3, problem: expect.stringContaining('changed in the bucket') },
    ]);
    expect((await agent.http.get('/runs/large/calls/s')).status).toBe(503);
    await node.gate.db.bucket.delete(blob);
    expect(await faults()).toMatchObject([{ problem: expect.stringContaining('missing from the bucket') }]);
  });

  test('is deleted there when it is erased', async () => {
    const { person, blob, faults } = await moved();
    const admin = await person('admin@example.com', ['admin']);
    await admin.http.post('/runs/large/erasures', { digests: [blob.digest], reason: 'Asked for.' });
    await doChores();
    expect([await node.gate.db.bucket.get(blob), await faults()]).toEqual([undefined, []]);
  });

  test.each(['content_days', 'days'])('is deleted there after %s', async (key) => {
    const { id, apply, blob, faults } = await moved();
    await apply({ ...NOTES, retention: { [key]: 1e-9 } });
    await sweep(node.gate, id);
    await doChores();
    expect([await node.gate.db.bucket.get(blob), await faults()]).toEqual([undefined, []]);
  });

  test('is searched there for a text to erase, and is gone from there when that answers', async () => {
    const { person, blob, faults } = await moved();
    const admin = await person('admin@example.com', ['admin', 'auditor']);
    const { items } = (await admin.http.post('/erasures', { containing: '仓库', reason: 'Asked for.' })).body;
    expect(items).toContainEqual({ run_id: 'large', place: 'result', count: 1, names: ['s'] });
    expect(items.filter(({ stays }) => stays)).toEqual([]);
    expect([await node.gate.db.bucket.get(blob), await faults()]).toEqual([undefined, []]);
  });

  test('leaves no version behind in a bucket that keeps versions', async () => {
    await seaweed.keepVersions();
    const { person, blob } = await moved();
    await node.gate.db.bucket.put(blob, JSON.stringify(LARGE));
    expect(await seaweed.versionsOf(blob)).toHaveLength(2);
    const admin = await person('admin@example.com', ['admin']);
    await admin.http.post('/runs/large/erasures', { digests: [blob.digest], reason: 'Asked for.' });
    await doChores();
    expect(await seaweed.versionsOf(blob)).toEqual([]);
  });
});
