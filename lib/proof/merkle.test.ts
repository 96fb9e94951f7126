import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { consistencySpans, Frontier, inclusionSpans, isConsistent, isIncluded, leafHash } from './merkle';

const DATA = Array.from({ length: 40 }, (_, index) => `leaf ${index}`);

/** The definition in RFC 9162, section 2.1.1, word for word. */
function treeHash(data: string[]): Buffer {
  const hash = createHash('sha256');
  if (data.length === 1) return hash.update(Buffer.of(0)).update(data.join()).digest();
  const split = 2 ** Math.ceil(Math.log2(data.length) - 1);
  return hash
    .update(Buffer.concat([Buffer.of(1), treeHash(data.slice(0, split)), treeHash(data.slice(split))]))
    .digest();
}
const hashOf = ({ from, to }) => treeHash(DATA.slice(from, to)).toString('hex');
const headOf = (size: number) => ({ size, root: hashOf({ from: 0, to: size }) });
const named = (spans) => spans.map(({ from, to }) => `${from}-${to}`).join(' ');

test('adding leaves one by one gives the roots that the RFC defines', () => {
  const tree = new Frontier();
  for (const data of DATA) {
    tree.add(leafHash(data));
    expect(tree.root).toBe(headOf(tree.size).root);
  }
});

test('the proofs for seven leaves are those of the RFC’s example', () => {
  expect([0, 3, 4, 6].map((index) => named(inclusionSpans(index, 7)))).toEqual([
    '1-2 2-4 4-7',
    '2-3 0-2 4-7',
    '5-6 6-7 0-4',
    '4-6 0-4',
  ]);
  expect([3, 4, 6].map((size) => named(consistencySpans(size, 7)))).toEqual([
    '2-3 3-4 0-2 4-7',
    '4-7',
    '4-6 6-7 0-4',
  ]);
});

test('every proof in every tree verifies, and none does for another leaf, place or root', () => {
  for (let size = 1; size <= DATA.length; size++) {
    const head = headOf(size);
    for (let index = 0; index < size; index++) {
      const [leaf, path] = [leafHash(DATA[index]), inclusionSpans(index, size).map(hashOf)];
      expect(isIncluded(leaf, index, path, head)).toBe(true);
      expect(isIncluded(leafHash('other'), index, path, head)).toBe(false);
      expect(isIncluded(leaf, index + 1, path, head)).toBe(false);

      const [earlier, link] = [headOf(index + 1), consistencySpans(index + 1, size).map(hashOf)];
      expect(isConsistent(earlier, link, head)).toBe(true);
      expect(isConsistent({ ...earlier, root: leafHash('other') }, link, head)).toBe(false);
      expect(isConsistent(earlier, link, { size, root: leafHash('other') })).toBe(false);
      expect(isConsistent(earlier, [...link, leaf], head)).toBe(false);
    }
  }
});
