import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { randomHex } from '@/lib/core/ids';

export interface Store {
  url: string;
  dataDir: string;
}

/** With no `url`, the store is embedded. */
export type AnyStore = Partial<Store> & Pick<Store, 'dataDir'>;

export async function ask<Row extends object>(url: string, sql: string): Promise<Row[]> {
  const client = new Client(url);
  await client.connect();
  return (await client.query<Row>(sql).finally(() => client.end())).rows;
}

/** A new database on the server, and a new data folder. */
export async function scratch(serverUrl: string) {
  const name = `trisluice_bench_${randomHex(6)}`;
  await ask(serverUrl, `CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  const dataDir = await mkdtemp(join(tmpdir(), 'trisluice-bench-'));
  async function remove() {
    await ask(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`);
    await rm(dataDir, { recursive: true });
  }
  return { url: url.href, dataDir, remove };
}
