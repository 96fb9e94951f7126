import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { onPostgres, scratchStore } from '../support/database';
import { httpAs } from '../support/http';
import { startServer } from '../support/server';
import { shopConfig } from '../support/shop';
import { startTarget } from '../support/target';

/** The way to a database. Cut, it drops every connection, old or new, as a server that has crashed does. */
async function openLine(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set();
  let up = true;
  const server = createServer({ noDelay: true }, (near) => {
    if (!up) return near.resetAndDestroy();
    sockets.add(near);
    const far = connect({ port: Number(port || 5432), host: hostname, noDelay: true });
    pipeline(near, far, near, () => sockets.delete(near));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    cut() {
      up = false;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (up = true),
    close: () => server.close(),
  };
}

test.runIf(onPostgres)(
  'with the database gone, callers get 503 and nothing is sent, and the same process then carries on',
  async () => {
    const [store, target] = [await scratchStore(), await startTarget()];
    const line = await openLine(store.url);
    const server = await startServer({ store: { ...store, url: line.url } });
    onTestFinished(async () => void (await Promise.all([server.stop(), target.close()]), line.close()));
    const operator = httpAs(server.url, server.operatorToken);
    await operator.post('/config', { text: JSON.stringify({ tenant: 'acme', ...shopConfig(target) }) });
    await operator.post('/users', { email: 'ann@example.test', roles: ['approver'] });
    const ann = httpAs(
      server.url,
      (await operator.post('/tokens', { email: 'ann@example.test' })).body.token,
    );
    const agent = httpAs(
      server.url,
      (await operator.post('/keys', { context: 'shop', agent: 'bot' })).body.key,
    );
    await agent.post('/runs', { run_id: 'r' });
    const { body: held } = await agent.post('/runs/r/calls', {
      step_id: 'held',
      tool: 'pay',
      params: { amount: 1 },
    });
    const note = () => agent.post('/runs/r/calls?wait=30', { step_id: 'free', tool: 'note' });
    const approve = () =>
      ann.post(`/approvals/${held.approval_id}/decisions`, {
        kind: 'approve',
        action_hash: held.action_hash,
      });

    line.cut();
    for (const attempt of [note, approve, () => agent.post('/runs', {}), note])
      expect(await attempt()).toMatchObject({ status: 503, body: { code: 'unavailable' } });
    expect(target.effects).toEqual([]);

    line.mend();
    expect((await note()).body.status).toBe('succeeded');
    expect((await approve()).status).toBe(200);
    expect((await agent.get('/runs/r/calls/held?wait=30')).body.status).toBe('succeeded');
    expect(target.effects.map(({ path }) => path)).toEqual(['/note', '/pay']);
    await operator.post('/seals');
    expect((await server.cli(['verify'])).code).toBe(0);
  },
);
