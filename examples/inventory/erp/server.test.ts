import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type Erp, startErp } from './server';

const ORDER = { sku: 'SKU-1042', quantity: 500, from_warehouse: 'A', to_warehouse: 'B' };

async function start(file?: string) {
  const erp = await startErp({ file });
  onTestFinished(erp.close);
  return erp;
}

async function post(erp: Erp, path: string, key: string, body?: object) {
  const headers = { 'idempotency-key': key };
  const response = await fetch(erp.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
  return { status: response.status, ...(await response.json()) };
}

const roomInB = async (erp: Erp) =>
  (await (await fetch(`${erp.url}/stock?sku=SKU-2210`)).json()).warehouses.B.room;

test('a key that comes again moves nothing more, after a restart too', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'erp-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const first = await post(await start(join(folder, 'books.json')), '/transfers', 'k', ORDER);
  const again = await start(join(folder, 'books.json'));
  expect(await post(again, '/transfers', 'k', ORDER)).toEqual(first);
  expect(await post(again, '/transfers', 'k', { ...ORDER, quantity: 1 })).toMatchObject({
    error: 'key_reused',
  });
  expect(await roomInB(again)).toBe(2_600);
});

test.each([
  [{ quantity: 3_101 }, 'no_room'],
  [{ quantity: 4_801, to_warehouse: 'C' }, 'short_of_stock'],
  [{ sku: 'constructor' }, 'unknown_product'],
  [{ to_warehouse: 'D' }, 'unknown_warehouse'],
  [{ quantity: 0.5 }, 'invalid_order'],
])('%j is refused as %s', async (change, error) => {
  const erp = await start();
  expect(await post(erp, '/transfers', 'k', { ...ORDER, ...change })).toMatchObject({ error });
  expect(await roomInB(erp)).toBe(3_100);
});

test('cancelling gives the stock back, and cancelling again gives no more', async () => {
  const erp = await start();
  const { transfer_id } = await post(erp, '/transfers', 'k', ORDER);
  for (const key of ['c1', 'c2']) {
    expect(await post(erp, `/transfers/${transfer_id}/cancel`, key)).toMatchObject({ status: 'cancelled' });
    expect(await roomInB(erp)).toBe(3_100);
  }
});
