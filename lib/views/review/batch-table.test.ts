import { expect, test } from 'vitest';
import { batchTable, totalOf } from './batch-table';

test('what all requests share is set apart from what differs, a missing value included', () => {
  const table = batchTable(
    [
      { to: 'B', n: 1, ship: { fast: true } },
      { to: 'B', n: 2 },
    ],
    {},
  );
  expect(table.shared).toMatchObject([{ name: 'to', value: '"B"' }]);
  expect(table.columns).toMatchObject([
    { name: 'n', cells: ['1', '2'] },
    { name: 'ship.fast', cells: ['true', null] },
  ]);
});

test('equal amounts have a total, and an equal identifier has none', () => {
  const { shared, columns } = batchTable(Array(3).fill({ account_id: 7, amount: 40 }), {});
  expect(shared).toMatchObject([{ name: 'account_id' }]);
  expect(columns.map(({ name, cells }) => [name, totalOf(cells)])).toEqual([['amount', 120]]);
});

test('only a column of numbers has a total', () => {
  expect(totalOf(['0.1', '0.2', null])).toBe(0.3);
  expect(totalOf(['1', '"2"'])).toBeUndefined();
  expect(totalOf([])).toBeUndefined();
});
