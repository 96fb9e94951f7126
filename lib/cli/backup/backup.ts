import { createWriteStream, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { escapeIdentifier, type PoolClient } from 'pg';
import type { GlobalOptions } from '@/lib/cli/remote';
import { note, print } from '@/lib/cli/terminal';
import { randomHex } from '@/lib/core/ids';
import type { Database } from '@/lib/db/database';
import { withLiveCopy } from '@/lib/db/embedded/live-copy';
import { FolderInUse } from '@/lib/db/embedded/lock';
import { committedMigrations } from '@/lib/db/migrate';
import { openDatabase } from '@/lib/db/open';
import { readSettings } from '@/lib/settings/settings';
import { BackupHead, tablesOf } from './format';

/** A blob may be 16 MiB. */
const rowsAtOnce = (table: string) => (['blobs', 'config_versions'].includes(table) ? 20 : 1_000);

function keysIn(dataDir: string): BackupHead['keys'] {
  const folder = join(dataDir, 'seal-keys');
  const signing = existsSync(folder) ? readdirSync(folder).map((name) => `seal-keys/${name}`) : [];
  const paths = ['vault.key', ...signing].filter(
    (path) => path.endsWith('.key') && existsSync(join(dataDir, path)),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dataDir, path), 'utf8')]));
}

/** Every table as of one moment, while nodes may go on writing. */
async function* linesOf(
  client: PoolClient,
  tables: string[],
  head: BackupHead,
  counted: { rows: number },
): AsyncGenerator<string> {
  yield `${JSON.stringify(head)}\n`;
  for (const table of tables) {
    yield `${JSON.stringify(['table', table])}\n`;
    await client.query(
      `DECLARE rows NO SCROLL CURSOR FOR SELECT row_to_json(t)::text AS line FROM ${escapeIdentifier(table)} t`,
    );
    for (;;) {
      const { rows } = await client.query<{ line: string }>(`FETCH ${rowsAtOnce(table)} FROM rows`);
      if (rows.length === 0) break;
      counted.rows += rows.length;
      for (const { line } of rows) yield `${line}\n`;
    }
    await client.query('CLOSE rows');
  }
  await client.query('COMMIT');
  yield `${JSON.stringify(['end', counted.rows])}\n`;
}

/** `headOf` is called once the moment is fixed. */
async function write(db: Database, file: string, headOf: () => BackupHead): Promise<void> {
  const [client, draft, counted] = [await db.pool.connect(), `${file}.${randomHex(4)}`, { rows: 0 }];
  try {
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    const tables = await tablesOf(client);
    const head = headOf();
    await pipeline(
      linesOf(client, tables, head, counted),
      createGzip(),
      createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }),
    );
    renameSync(draft, file);
    print(`Wrote ${counted.rows} rows to ${file}.`);
    note(
      Object.keys(head.keys).length > 0
        ? 'It holds the signing and vault keys: keep it as secret as the data folder.'
        : 'It holds no keys. Keep them too.',
    );
  } finally {
    rmSync(draft, { force: true });
    client.release(true);
    await db.close();
  }
}

export async function backup(
  file: string,
  options: GlobalOptions & { withoutKeys?: boolean },
): Promise<void> {
  const { databaseUrl: url, ...settings } = readSettings();
  const dataDir = resolve(options.data ?? settings.dataDir);
  if (existsSync(file)) throw new Error(`${file} exists, and is left as it is.`);
  if (!url && !existsSync(join(dataDir, 'store'))) throw new Error(`There is no store in ${dataDir}.`);
  const readKeys = () => (options.withoutKeys ? {} : keysIn(dataDir));
  const [made_at, earlierKeys] = [new Date().toISOString(), readKeys()];
  const headOf = (): BackupHead => ({
    format: 'trisluice.backup',
    version: 1,
    made_at,
    migrations: committedMigrations().map(({ name }) => name),
    // A running gate may have made a key, or retired one, just before or after the backup's moment.
    keys: { ...earlierKeys, ...readKeys() },
  });

  const db = await openDatabase({ url, dataDir }).catch((error: unknown) => {
    if (!(error instanceof FolderInUse)) throw error;
  });
  if (db) return write(db, file, headOf);
  await withLiveCopy(dataDir, async (copyDir) =>
    write(await openDatabase({ dataDir: copyDir }), file, headOf),
  );
}
