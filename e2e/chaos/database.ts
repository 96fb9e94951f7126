import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Write } from './evidence';
import type { PlannedCall } from './plan-calls';
import { TIMEOUT_MS, TOOLS } from './tools';

/** Nothing here refuses a second write of a key, so a repeat would show. */
const TABLES = `
  CREATE TABLE payments (id serial PRIMARY KEY, key text, amount int, at timestamptz DEFAULT now());
  CREATE TABLE balances (key text PRIMARY KEY, amount int, writes int DEFAULT 0, at timestamptz, moved boolean)`;

const WRITES = `
  SELECT key, amount, true AS effect, extract(epoch FROM at)::float8 * 1000 AS "atMs" FROM (
    SELECT key, amount, at FROM payments
    UNION ALL SELECT key, amount, at FROM balances, generate_series(1, writes)) each`;

/** A bound value follows its length, and a statement's text ends with a zero. */
const KEY = /\0\0\0.(k\d+)\0/s;
const COMMIT = '\0COMMIT\0';
/** A commit is on its way for up to this long each way, so that a fault often falls on either side of it. */
const TRAVEL_MS = 20;
const RETRY_MS = 250;
const GIVE_UP_MS = 180_000;

/** The target of the `sql` tools: another database of the cluster, behind a relay that loses commits as the plan says. */
export async function startDatabase(clusterUrl: string, calls: PlannedCall[]) {
  const planned = new Map(calls.filter(({ tool }) => TOOLS[tool].sql).map((call) => [call.key, call]));
  const direct = new URL('/shop', clusterUrl);
  await query(clusterUrl, 'CREATE DATABASE shop');
  await query(direct.href, TABLES);
  await query(direct.href, 'INSERT INTO balances (key) SELECT unnest($1::text[])', [[...planned.keys()]]);

  async function relay(gate: Socket) {
    const database = connect({ port: Number(direct.port), host: direct.hostname, noDelay: true });
    const cut = () => [gate, database].forEach((socket) => socket.destroy());
    gate.on('error', cut);
    database.on('error', cut).pipe(gate);
    let call: PlannedCall | undefined;
    try {
      for await (const chunk of gate) {
        const text = (chunk as Buffer).toString('latin1');
        call ??= planned.get(KEY.exec(text)?.[1] ?? '');
        if (call && text.includes(COMMIT)) {
          const [mishap = ''] = call.mishaps;
          await sleep(call.amount % TRAVEL_MS);
          if (mishap.endsWith('_before') || mishap === 'refuse') return cut();
          database.unpipe(gate);
          void sleep(mishap === 'delay' ? TIMEOUT_MS + 500 : call.amount % TRAVEL_MS).then(() =>
            mishap.endsWith('_after') ? gate.destroy() : database.pipe(gate),
          );
        }
        database.write(chunk);
      }
    } catch {
      // A node that dies ends its connections, and the database still gets what was sent.
    }
    database.unpipe(gate).resume().end();
  }

  const server = createServer({ noDelay: true }, (gate) => void relay(gate));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `postgres://postgres@127.0.0.1:${(server.address() as AddressInfo).port}/shop`,
    /** Changes a call's row, as another program would. */
    move: (key: string) => query(direct.href, 'UPDATE balances SET moved = true WHERE key = $1', [key]),
    writes: () => query<Write>(direct.href, WRITES),
    close: () => server.close(),
  };
}

export type Database = Awaited<ReturnType<typeof startDatabase>>;

/** It waits out a database that is down. */
async function query<Row extends object>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  for (const giveUpAt = Date.now() + GIVE_UP_MS; ; await sleep(RETRY_MS)) {
    const client = new pg.Client(url).on('error', () => undefined);
    try {
      await client.connect();
      return (await client.query<Row>(text, values)).rows;
    } catch (error) {
      const isRefusal = error instanceof pg.DatabaseError && !error.code?.startsWith('57P');
      if (isRefusal || Date.now() > giveUpAt) throw error;
    } finally {
      await client.end();
    }
  }
}
