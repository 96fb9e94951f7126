import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchStore } from '../../support/database';
import { httpAs } from '../../support/http';
import { FIXTURES, keepStore, unpack } from '../../support/releases/archive';
import { configText, CREDENTIAL, fillFinished } from '../../support/releases/keep-finished';
import { UNFINISHED } from '../../support/releases/keep-unfinished';
import { spawnCli, startServer } from '../../support/server';
import { startTarget } from '../../support/target';

if (process.env.KEEP_RELEASE) {
  const kept = join(FIXTURES, process.env.KEEP_RELEASE);
  await keepStore(kept, (server) => fillFinished(server, kept));
}

const OUTCOMES = {
  allowed: 'succeeded',
  blocked: 'blocked',
  approved: 'succeeded',
  edited: 'succeeded',
  rejected: 'rejected',
};

/** The old run is all there, and the old key takes a new call to its target. */
async function expectWhole(store, { key, events }) {
  const [server, target] = [await startServer({ store }), await startTarget()];
  onTestFinished(async () => void (await Promise.all([server.stop(), target.close()])));
  const [operator, agent] = [httpAs(server.url, server.operatorToken), httpAs(server.url, key)];
  expect((await operator.get('/runs/r/events?limit=500')).body.items).toMatchObject(events);
  const { items: followed } = (await operator.get('/events?limit=500')).body;
  expect(followed.filter(({ run_id }) => run_id === 'r')).toMatchObject(events);
  for (const [step, status] of Object.entries(OUTCOMES))
    expect((await agent.get(`/runs/r/calls/${step}`)).body).toMatchObject({ status });

  await operator.post('/stops/lift', { scope: 'tenant' });
  expect((await operator.get('/credentials')).body.items).toMatchObject([{ name: 'bank' }]);
  await operator.post('/config', { text: configText(target) });
  // The old value is bound to the old target's port.
  await operator.post('/credentials', { name: 'bank', value: CREDENTIAL });
  await agent.post('/runs', { run_id: 'new' });
  await agent.post('/runs/new/calls?wait=30', { step_id: 's', tool: 'note' });
  expect(target.effects).toMatchObject([{ headers: { authorization: `Bearer ${CREDENTIAL}` } }]);
  await operator.post('/seals');
  for (const command of [['verify'], ['replay', 'r']])
    expect(await server.cli(command)).toMatchObject({ code: 0 });
}

const releases = readdirSync(FIXTURES).filter((name) => !name.endsWith(UNFINISHED));

describe.each(releases)('what %s stored', (release) => {
  test('its data folder opens whole', async () => {
    const { folder, facts } = unpack(release);
    await expectWhole({ dataDir: join(folder, 'data'), remove: async () => undefined }, facts);
  });

  test('its backup restores whole', async () => {
    const [{ sh, facts }, store] = [unpack(release), await scratchStore()];
    const there = { TRISLUICE_DATA: store.dataDir, DATABASE_URL: store.url ?? '' };
    expect(await sh('trisluice restore backup.gz', there)).toMatchObject({ code: 0 });
    await expectWhole(store, facts);
  });

  test.each(['verify', 'replay'])('its bundle passes %s with no server', async (command) => {
    expect(await spawnCli([command, join(FIXTURES, release, 'bundle.json')]).ended).toMatchObject({
      code: 0,
    });
  });
});
