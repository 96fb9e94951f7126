import { expect, test } from 'vitest';
import { readWishes } from './wishes';

test.each([
  ['Move the overstock from warehouse A to B', { from: 'A', to: 'B' }],
  ['move the overstock from a to b', { from: 'A', to: 'B' }],
  ['Move all of sku-1042 from A into warehouse c', { sku: 'SKU-1042', from: 'A', to: 'C', quantity: 'all' }],
  ['Move all the overstock to a safe place', {}],
  ['I want to move 1,200 of SKU-2210 to B', { sku: 'SKU-2210', to: 'B', quantity: 1_200 }],
  ['把 A 仓库的积压库存调到 B 仓库', { from: 'A', to: 'B' }],
])('“%s” is read as %j', (words, wishes) => {
  expect(readWishes(words, ['A', 'B', 'C'])).toEqual(wishes);
});
