import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { scratchStore } from '../../support/database';
import { startServer } from '../../support/server';

const server = await startServer({
  args: ['--public-url', 'https://gate.example.com'],
  env: { NODE_OPTIONS: `--import ${new URL('../../support/end-first-thread.js', import.meta.url)}` },
});
afterAll(() => server.stop());
const { port } = new URL(server.url);
const serverFile = join(server.dataDir, 'server.json');

async function statusOf(path: string, headers = {}) {
  const [response] = await once(get(server.url + path, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

test('one port serves the console, the API and MCP, also to a client that offers h2c', async () => {
  expect((await fetch(`${server.url}/icon-that-is-not-there`)).headers.get('x-frame-options')).toBe('DENY');
  expect(await statusOf('/api/health', { connection: 'Upgrade', upgrade: 'h2c' })).toBe(200);
  expect(await statusOf('/api/v1/tools')).toBe(401);
  expect((await fetch(`${server.url}/api/mcp`, { method: 'POST' })).status).toBe(401);
});

test('a first start prints the link that makes an admin, and keeps the operator token private', async () => {
  await server.printed(/works once:\s+https:\/\/gate\.example\.com\//);
  expect([server.dataDir, serverFile].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(server.output.stdout + server.output.stderr).not.toContain(server.operatorToken);
});

test('on loopback, only its own host names are answered', async () => {
  const hosts = [`localhost:${port}`, 'gate.example.com', 'other.example.com', '127.0.0.1.example.com'];
  expect(await Promise.all(hosts.map((host) => statusOf('/api/health', { host })))).toEqual([
    200, 200, 403, 403,
  ]);
});

test('a second server on the same embedded store is refused by name', async () => {
  const first = await startServer({ store: await scratchStore({ embedded: true }) });
  onTestFinished(first.stop);
  const { code, stderr } = await first.cli(['serve', '--port', '0']);
  expect(code).toBe(1);
  expect(stderr).toContain(`${first.dataDir} is in use by another Trisluice server`);
});

test('a port in use gets one line', async () => {
  const other = await scratchStore();
  onTestFinished(other.remove);
  const { code, stderr } = await server.cli(['serve', '--port', port, '--data', other.dataDir]);
  expect(code).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(`Port ${port} on 127.0.0.1 is in use`)]);
});

test('while the staff thread is down agents are still answered, and another takes its place', async () => {
  const askStaff = () => statusOf('/api/v1/keys', { authorization: 'Bearer none' });
  void server.signal('SIGUSR2');
  await expect.poll(askStaff).toBe(503);
  expect([await statusOf('/api/health'), await statusOf('/api/v1/tools')]).toEqual([200, 401]);
  await expect.poll(askStaff).toBe(401);
  expect(await statusOf('/sign-in')).toBe(200);
});

test('it starts again after SIGKILL, and stops cleanly on SIGTERM', async () => {
  await server.kill();
  await server.restart();
  expect(await statusOf('/api/health')).toBe(200);
  expect((await server.signal('SIGTERM')).code).toBe(0);
  expect(existsSync(serverFile)).toBe(false);
});
