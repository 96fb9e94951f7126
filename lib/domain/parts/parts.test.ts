import { expect, test } from 'vitest';
import { sha256 } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import { joinParts } from './join';
import { LAYOUT_GROUP, Layouts } from './layouts';
import { splitJson } from './split';

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const words = (n) => `Turn ${n}: ${'the order has "shipped" \\ 仓库 '.repeat(4)}`;
const tools = times(5, (n) => ({ name: `tool_${n}`, description: words(n) }));
const said = (n) => ({ role: n % 2 ? 'assistant' : 'user', content: words(n) });
const history = (turn) => times(2 * turn + 1, said);
const marked = (message) => ({
  ...message,
  content: [{ type: 'text', text: message.content, cache_control: { type: 'ephemeral' } }],
});

/** The request of each turn. */
const CLIENTS = {
  'messages after tools': (turn) => ({ model: 'm', tools, messages: history(turn) }),
  'items before tools, and an id for each request': (turn) => ({ id: turn, input: history(turn), tools }),
  'a bare list in a list': (turn) => [history(turn)],
  'cache marks that move': (turn) => ({
    messages: history(turn).map((each, n) => (n === 2 * turn || n === 2 * turn - 2 ? marked(each) : each)),
  }),
  'old results that are cleared': (turn) => ({
    messages: history(turn).map((each, n) =>
      n % 2 === 0 && n < 2 * turn - 6 ? { role: 'tool', id: sha256(`${n}`), content: 'Cleared.' } : each,
    ),
  }),
  'a window that slides': (turn) => ({ messages: [said(-1), ...history(turn).slice(-40)] }),
  'a history that is compacted': (turn) => ({
    messages: [said(-Math.floor(turn / 25)), ...history(turn).slice(2 * (turn - (turn % 25)))],
  }),
  'three threads by turns': (turn) => ({
    messages: times(Math.ceil((turn + 1) / 3) * 2, (n) => said(n * 3 + (turn % 3))),
  }),
  'the same short words at every turn': (turn) => ({ messages: times(2 * turn, (n) => ({ n: n % 2 })) }),
  'one prompt that grows': (turn) => ({ input: times(8 * turn + 1, words).join('\n') }),
};

test.each(Object.entries(CLIENTS))(
  'with %s, a late turn stores no more than an early one',
  (_, requestOf) => {
    const [layouts, digests] = [new Layouts(), new Map()];
    const added = times(120, (turn) => {
      const text = JSON.stringify(requestOf(turn));
      let chars = 0;
      const parts = splitJson(text).map((part) => {
        if (!digests.has(part)) chars += part.length;
        return digests.get(part) ?? digests.set(part, sha256(part)).get(part);
      });
      chars += JSON.stringify(layouts.add(turn, parts)).length;
      expect(layouts.partsOf(turn)?.join()).toBe(parts.join());
      return chars;
    });
    const sum = (from) => added.slice(from, from + 25).reduce((all, chars) => all + chars);
    expect(sum(95)).toBeLessThan(1.2 * sum(20));
  },
);

test('the parts of any text give that text again, and none holds half of a character', () => {
  const values = [
    ...Object.values(CLIENTS).map((requestOf) => requestOf(9)),
    ...[[], {}, '', 7, [[[]], {}], { '",[{': '\\', '\\"': ['\ud800', '}]'] }],
    ...['😀', '😀 ', '\\n', '\n', ',{'].map((each) => ({ messages: [each.repeat(9_000)] })),
  ];
  for (const text of values.map((value) => JSON.stringify(value))) {
    const parts = splitJson(text);
    expect(parts.join('')).toBe(text);
    expect(parts.every((part) => part !== '' && part.isWellFormed())).toBe(true);
  }
});

test('a layout draws only on what lies before it in its group, and cannot grow without bound', () => {
  const part = sha256('');
  const of = (...all) => new Layouts(new Map(all.entries()));
  expect(of([part], [[0, 0, 1], part]).partsOf(1)).toEqual([part, part]);
  expect(of([[0, 0, 1]]).partsOf(0)).toBeUndefined();
  expect(of([[1, 0, 1]], [part]).partsOf(0)).toBeUndefined();
  expect(of([part], [[0, 1, 1]]).partsOf(1)).toBeUndefined();
  expect(of([part], ...times(LAYOUT_GROUP, (n) => [[n, 0, 1]])).partsOf(LAYOUT_GROUP)).toBeUndefined();
  const doubling = of([part], ...times(60, (n) => times(2, () => [n, 0, 2 ** n])));
  expect([doubling.partsOf(13)?.length, doubling.partsOf(60)]).toEqual([2 ** 13, undefined]);

  const large = 'x'.repeat(LIMITS.modelRequestBytes / 64);
  const many = times(LIMITS.requestParts, () => part);
  expect(joinParts({ digest: part, salt: '' }, many, () => large)).toBeUndefined();
});

test('the first layout of a group stands by itself', () => {
  const [layouts, parts] = [new Layouts(), [sha256('a'), sha256('b')]];
  layouts.add(LAYOUT_GROUP - 1, parts);
  expect(layouts.add(LAYOUT_GROUP, parts)).toEqual(parts);
  expect(layouts.add(LAYOUT_GROUP + 1, parts)).toEqual([[LAYOUT_GROUP, 0, 2]]);
});
