import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { randomHex } from '@/lib/core/ids';
import { packagePath } from '@/lib/settings/package-path';
import { onServer, openScratchDatabase, scratchStore } from '../../support/database';
import { httpAs } from '../../support/http';
import { needing } from '../../support/programs';
import { startServer } from '../../support/server';
import { openShell } from '../../support/shell';
import { shopConfig } from '../../support/shop';
import { startTarget } from '../../support/target';

test('an embedded store is backed up under load, restored on another, verifies, and holds its pending request until an admin has looked', async () => {
  const [target, { sh, folder, remove }, store] = [await startTarget(), openShell(), await scratchStore()];
  mkdirSync(join(folder, 'old'));
  const old = await startServer({ store: { dataDir: join(folder, 'old'), remove: async () => undefined } });
  onTestFinished(async () => void (await Promise.all([old.stop(), target.close()]), remove()));
  const operator = httpAs(old.url, old.operatorToken);
  const config = shopConfig(target, {
    pay: { executor: { kind: 'http', url: `${target.url}/pay`, credential: 'bank' } },
  });
  await operator.post('/config', { text: JSON.stringify({ tenant: 'acme', ...config }) });
  await operator.post('/credentials', { name: 'bank', value: 'moved-with-its-key' });
  await operator.post('/users', { email: 'ann@example.test', roles: ['approver', 'admin'] });
  const { token } = (await operator.post('/tokens', { email: 'ann@example.test' })).body;
  const { key } = (await operator.post('/keys', { context: 'shop', agent: 'bot' })).body;
  await httpAs(old.url, key).post('/runs', { run_id: 'r' });
  const params = { amount: 1, note: `\u0000\u2028é${'x'.repeat(300_000)}` };
  const { body: held } = await httpAs(old.url, key).post('/runs/r/calls', {
    step_id: 's',
    tool: 'pay',
    params,
  });
  const messages = Array.from({ length: 40 }, (_, n) => ({ role: 'user', content: `This is message ${n}.` }));
  await httpAs(old.url, key).post('/runs/r/records', { step_id: 'm', type: 'model', input: { messages } });
  await operator.post('/seals');

  const answered = [];
  let isBackedUp = false;
  const load = ['a', 'b'].map(async (run_id) => {
    await httpAs(old.url, key).post('/runs', { run_id });
    for (let n = 0; !isBackedUp; n++) {
      const path = `/runs/${run_id}/calls`;
      const { body } = await httpAs(old.url, key).post(`${path}?wait=30`, { step_id: `s${n}`, tool: 'look' });
      answered.push({ path: `${path}/s${n}`, status: body.status });
      await sleep(20);
    }
  });
  await expect.poll(() => answered.length, { timeout: 30_000 }).toBeGreaterThan(10);
  const before = [...answered];
  expect(await sh('trisluice backup all.gz --data old')).toMatchObject({ code: 0 });
  isBackedUp = true;
  await Promise.all(load);
  expect(answered.length).toBeGreaterThan(before.length + 10);
  expect(answered.filter(({ status }) => status !== 'succeeded')).toEqual([]);
  expect(existsSync(join(folder, 'old/backup.tmp'))).toBe(false);
  await old.stop();
  expect(statSync(join(folder, 'all.gz')).mode & 0o077).toBe(0);

  const there = { TRISLUICE_DATA: store.dataDir, DATABASE_URL: store.url ?? '' };
  writeFileSync(join(folder, 'cut.gz'), readFileSync(join(folder, 'all.gz')).subarray(0, -200));
  expect((await sh('trisluice restore cut.gz', there)).stderr).toContain('Nothing was restored');
  expect(await sh('trisluice restore all.gz', there)).toMatchObject({ code: 0 });
  expect((await sh('trisluice restore all.gz', there)).stderr).toContain('has been used');

  const restored = await startServer({ store });
  onTestFinished(restored.stop);
  const [ann, agent] = [httpAs(restored.url, token), httpAs(restored.url, key)];
  expect((await restored.cli(['verify'])).code).toBe(0);
  for (const { path } of before) expect((await agent.get(path)).body.status).toBe('succeeded');
  await ann.post(`/approvals/${held.approval_id}/decisions`, {
    kind: 'approve',
    action_hash: held.action_hash,
  });
  expect([(await agent.get('/runs/r/calls/s')).body.code, target.effects]).toEqual(['stopped', []]);

  await ann.post('/stops/lift', { scope: 'tenant' });
  expect((await agent.get('/runs/r/calls/s?wait=30')).body.status).toBe('succeeded');
  expect(target.effects).toMatchObject([
    { body: params, headers: { authorization: 'Bearer moved-with-its-key' } },
  ]);
});

needing(test, 'a PostgreSQL server')(
  'the manual’s database role serves a call, cannot alter the log, and keeps a retention period once it may delete',
  async () => {
    const [owner, target, role] = [await openScratchDatabase(), await startTarget(), `gate_${randomHex(4)}`];
    const guide = readFileSync(packagePath('docs/guides/production.md'), 'utf8');
    const follow = (sql) => owner.pool.query(sql.exec(guide)[1].replaceAll(/\bgate\b/g, role));
    await follow(/```sql\n(.*?)```/s);
    const url = Object.assign(new URL(owner.store.url), { username: role, password: 'choose-one' }).href;
    const server = await startServer({ store: { ...owner.store, url, remove: async () => undefined } });
    const client = new Client(url);
    onTestFinished(async () => {
      await Promise.all([server.stop(), client.end(), target.close()]);
      await owner.close();
      await onServer(`DROP ROLE ${role}`);
    });

    const operator = httpAs(server.url, server.operatorToken);
    const apply = (retention) =>
      operator.post('/config', {
        text: JSON.stringify({ tenant: 'acme', retention, ...shopConfig(target) }),
      });
    await apply(undefined);
    const agent = httpAs(
      server.url,
      (await operator.post('/keys', { context: 'shop', agent: 'bot' })).body.key,
    );
    await agent.post('/runs', { run_id: 'r' });
    expect((await agent.post('/runs/r/calls?wait=30', { step_id: 's', tool: 'note' })).body.status).toBe(
      'succeeded',
    );
    expect([(await operator.post('/seals')).status, (await server.cli(['verify'])).code]).toEqual([200, 0]);
    await client.connect();
    for (const attempt of ['ALTER TABLE events DISABLE TRIGGER ALL', 'DELETE FROM events', 'TRUNCATE blobs'])
      await expect(client.query(attempt)).rejects.toMatchObject({ code: '42501' });

    await agent.post('/runs/r/finish', { status: 'completed' });
    await operator.post('/seals');
    const SOON = 0.000001;
    const kept = () => owner.prisma.blob.count({ where: { stream_id: 'run:r', erased_seq: null } });
    expect(await kept()).toBeGreaterThan(0);
    await apply({ content_days: SOON });
    await expect.poll(kept).toBe(0);
    await apply({ days: SOON });
    await expect.poll(async () => (await server.cli(['retention'])).code).toBe(1);
    expect((await operator.get('/runs/r/events')).status).toBe(200);
    await follow(/`(GRANT DELETE .*?)`/);
    await apply({ days: 2 * SOON });
    await expect.poll(async () => (await operator.get('/runs/r/events')).status).toBe(410);
    expect((await server.cli(['verify'])).code).toBe(0);
  },
);
