import { expect, test } from 'vitest';
import { effectOf } from '@/lib/domain/effects/sentences';
import { contentOf } from './chat-content';
import { chatWords } from './chat-words';

const card = (params, registration = {}, more = {}) => ({
  params: JSON.stringify(params),
  flags: [],
  edits: [],
  registration: { side_effects: [], reversible: 'none', ...registration },
  ...more,
});
const shown = (...given) => contentOf(card(...given), chatWords('en'));

test('a write of SQL shows its rows, its cascade and its text', () => {
  const tables = [
    { table: 'customers', op: 'delete', count: 1 },
    { table: 'orders', op: 'delete', count: 99, cascade: true },
  ];
  expect(
    shown(
      { query: 'DELETE FROM customers\nWHERE id = $1', values: [7] },
      { preview: { tables, triggers: [] } },
    ),
  ).toEqual({
    isWhole: true,
    paragraphs: [
      '• Deletes 1 row of customers.\n• Deletes 99 rows of orders, by cascade.',
      'The agent’s parameters:\n│ query:\n│ ┊ DELETE FROM customers\n│ ┊ WHERE id = $1\n│ values: [7]',
    ],
  });
});

test('an effect is in the chat’s language', () => {
  const effect = effectOf('sql_deletes_all', [0, 0], { table: 'orders' });
  const [effects] = contentOf(card({}, { parsed: [{ effects: [effect] }] }), chatWords('zh')).paragraphs;
  expect(effects).toMatch(/^• .*orders.*\n• 无法撤销。$/);
  expect(effects).not.toContain(effect.text);
});

test('no value can pass for another parameter, or for the gate’s own words', () => {
  const { paragraphs } = shown(
    { 'a\namount': 1, note: 'x\namount: 1' },
    { side_effects: ['Pays\n• Nothing'] },
  );
  expect(paragraphs.join('\n').match(/^(│ amount|• Nothing)/m)).toBeNull();
});

test.each([
  ['too many lines', [{ text: '\n'.repeat(25) }]],
  ['too many characters', [{ text: 'x'.repeat(1_500) }]],
  ['too many effects', [{}, { side_effects: Array(10).fill('Pays.') }]],
  ['a long effect', [{}, { side_effects: ['x'.repeat(301)] }]],
  ['a comparison of texts', [{}, {}, { edits: [{}] }]],
])('a request with %s is not whole', (_, given) => expect(shown(...given).isWhole).toBe(false));
