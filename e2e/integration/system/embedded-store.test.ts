import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { unlessBeingCopied, withLiveCopy } from '@/lib/db/embedded/live-copy';
import { keepUp } from '@/lib/db/embedded/open';
import { isUnavailable } from '@/lib/db/errors';
import { joinDatabase, openDatabase } from '@/lib/db/open';
import { openScratchDatabase, scratchStore } from '../../support/database';
import { startGate } from '../../support/gate';
import { needing } from '../../support/programs';
import { watchSyncs } from '../../support/watch-syncs';

async function dataFolder() {
  const store = await scratchStore();
  onTestFinished(store.remove);
  return store.dataDir;
}

test('every commit syncs the write-ahead log', async () => {
  const folder = join(await dataFolder(), 'store');
  const { db, syncedInodes, close } = await watchSyncs(folder);
  await db.exec('CREATE TABLE numbers (n int)');
  const wal = readdirSync(join(folder, 'pg_wal')).map((name) => statSync(join(folder, 'pg_wal', name)).ino);
  for (let n = 0; n < 20; n++) {
    syncedInodes.length = 0;
    await db.query('INSERT INTO numbers VALUES ($1)', [n]);
    expect(syncedInodes.some((inode) => wal.includes(inode))).toBe(true);
  }
  await close();
});

test('a writer holds the folder until it is killed, and every row that it acknowledged survives', async () => {
  const dataDir = await dataFolder();
  const acknowledged: string[] = [];
  for (const prefix of ['a', 'b', 'c']) {
    const writer = spawn(process.execPath, [
      '--import',
      'tsx',
      'e2e/support/store-writer.ts',
      dataDir,
      prefix,
    ]);
    onTestFinished(() => void writer.kill('SIGKILL'));
    createInterface(writer.stdout).on('line', (name) => acknowledged.push(name));
    await expect.poll(() => acknowledged.includes(`${prefix}100`), { timeout: 90_000 }).toBe(true);
    await expect(openDatabase({ dataDir })).rejects.toThrow(
      `in use by another Trisluice server (process ${writer.pid})`,
    );
    writer.kill('SIGKILL');
    await once(writer, 'close');
  }
  const db = await openDatabase({ dataDir });
  const kept = new Set((await db.prisma.installationValue.findMany()).map(({ name }) => name));
  await db.close();
  expect(acknowledged.filter((name) => !kept.has(name))).toEqual([]);
});

test('what a killed first start left behind is replaced', async () => {
  const dataDir = await dataFolder();
  rmSync(join(dataDir, 'store'), { recursive: true });
  mkdirSync(join(dataDir, 'store.new'));
  writeFileSync(join(dataDir, 'store.new/PG_VERSION'), '19\n');
  const db = await openDatabase({ dataDir });
  expect(await db.prisma.tenant.count()).toBe(0);
  await db.close();
  expect(readdirSync(dataDir).sort()).toEqual(['backup.lock', 'checkpoint.lock', 'store', 'store.lock']);
});

needing(test, 'prlimit')('a commit that the disk refuses fails, and the store comes back', async () => {
  const db = await openScratchDatabase();
  onTestFinished(db.close);
  const insert = (name: string) => db.pool.query('INSERT INTO installation_values VALUES ($1, $1)', [name]);
  const limitFiles = (bytes: string) =>
    execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);
  await insert('before');
  limitFiles('1');
  const failure = await insert('refused')
    .catch((error) => error)
    .finally(() => limitFiles('unlimited'));
  expect(isUnavailable(failure)).toBe(true);
  await insert('after');
  const { rows } = await db.pool.query('SELECT name FROM installation_values ORDER BY name');
  expect(rows).toEqual([{ name: 'after' }, { name: 'before' }]);
});

needing(test, 'prlimit')(
  'while the disk takes no write, health is 503 and a refusal names the disk',
  async () => {
    const node = await startGate({ dueWork: false });
    onTestFinished(node.close);
    const { http } = await (await node.tenant({ contexts: [{ name: 'desk' }] })).agent('desk');
    const health = () => fetch(`${node.url}/api/health`);
    const limitFiles = (bytes: string) =>
      execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);
    const refusal = { status: 503, detail: expect.stringMatching(/disk .* is full/) };
    limitFiles('1');
    try {
      expect(await (await health()).json()).toMatchObject(refusal);
      expect((await http.post('/runs', { run_id: 'r' })).body).toMatchObject(refusal);
    } finally {
      limitFiles('unlimited');
    }
    await expect.poll(async () => (await health()).status).toBe(200);
    expect((await http.post('/runs', { run_id: 'r' })).status).toBe(200);
  },
);

test('upkeep clears dead rows and takes a checkpoint', async () => {
  const { pool, close } = await openScratchDatabase();
  onTestFinished(close);
  const read = async () => {
    const { rows } =
      await pool.query(`SELECT n_dead_tup::int AS dead, (pg_control_checkpoint()).redo_lsn AS lsn
      FROM pg_stat_user_tables WHERE relname = 'installation_values'`);
    return rows[0];
  };
  await pool.query(`INSERT INTO installation_values SELECT n, n FROM generate_series(1, 500) n;
    DELETE FROM installation_values; SELECT pg_stat_force_next_flush()`);
  const before = await read();
  await keepUp(pool);
  const after = await read();
  expect([before.dead, after.dead]).toEqual([500, 0]);
  expect(after.lsn).not.toBe(before.lsn);
});

test('no checkpoint is taken while a backup copies the store, and upkeep removes the copy of one that was killed', async () => {
  const dataDir = await dataFolder();
  const [control, copy] = [join(dataDir, 'store/global/pg_control'), join(dataDir, 'backup.tmp')];
  mkdirSync(dirname(control), { recursive: true });
  writeFileSync(control, '0');
  let checkpoints = 0;
  const upkeep = () => unlessBeingCopied(dataDir, async () => writeFileSync(control, String(++checkpoints)));

  const backup = withLiveCopy(dataDir, async () => {
    await upkeep();
    expect([checkpoints, readFileSync(join(copy, 'store/global/pg_control'), 'utf8')]).toEqual([1, '0']);
  });
  await upkeep();
  await backup;
  mkdirSync(copy);
  await upkeep();
  expect([checkpoints, existsSync(copy)]).toEqual([2, false]);
});

test('another thread borrows the session for a whole transaction, and what it leaves open is rolled back', async () => {
  const db = await openDatabase({ dataDir: await dataFolder() });
  onTestFinished(db.close);
  const shared = db.share();
  const other = joinDatabase(shared);
  const names = async () => (await db.prisma.installationValue.findMany()).map(({ name }) => name);
  const insert = (name) => ({
    name: 'insert',
    text: 'INSERT INTO installation_values VALUES ($1, $1)',
    values: [name],
  });

  await db.pool.query(insert('own'));
  await other.pool.query(insert('borrowed'));
  await expect(other.pool.query(insert('borrowed'))).rejects.toMatchObject({ code: '23505' });

  const client = await other.pool.connect();
  await client.query('BEGIN');
  await client.query(insert('undone'));
  const meanwhile = db.pool.query(insert('meanwhile'));
  await client.query('ROLLBACK');
  await meanwhile;

  await client.query('BEGIN');
  await client.query(insert('left open'));
  shared.way.close();
  expect((await names()).sort()).toEqual(['borrowed', 'meanwhile', 'own']);
  expect(isUnavailable(await client.query('COMMIT').catch((error) => error))).toBe(true);
});
