import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, parseResult } from './parse-json';

test.each([
  '9007199254740991',
  '-9007199254740991',
  '0.1',
  '0.10000000000000001',
  '1e21',
  '5e-324',
  '1.50000000000000000000',
  '"9007199254740993"',
])('%s is taken as written', (text) => expect(parseJson(`{"n":${text}}`)).toEqual({ n: JSON.parse(text) }));

test.each(['9007199254740992', '-9007199254740993', '1e400', '1e-400', '0.12345678901234567890123'])(
  '%s is refused by name',
  (text) => {
    expect(() => parseJson(`{"a":"\\"[1e999","b":[0,{"c":${text}}]}`)).toThrow(
      /^b\.1\.c is a number that cannot be held exactly/,
    );
  },
);

test('half a surrogate pair is refused in a key as in a value, and a whole pair is not', () => {
  expect(() => parseJson('{"a":{"\\udc00":1}}')).toThrow(/^a\./);
  expect(parseJson('"\\ud83d\\ude00"')).toBe('😀');
});

test('brackets inside strings are not nesting', () => {
  expect(parseJson(JSON.stringify('['.repeat(100)))).toHaveLength(100);
});

test('whatever JavaScript prints is read back, but for integers past 2^53', () => {
  const printable = fc
    .double({ noNaN: true, noDefaultInfinity: true })
    .filter((n) => Math.abs(n) < 2 ** 53 || Math.abs(n) >= 1e21);
  const readsBack = fc.property(printable, fc.string({ unit: 'grapheme' }), (n, text) => {
    expect(parseJson(JSON.stringify([text, n]))).toEqual([text, n + 0]);
  });
  fc.assert(readsBack, { seed: 1, numRuns: 500 });
});

test('a result keeps the digits of a long integer, and one that nests too deep is given as text', () => {
  expect(parseResult('[12345678901234567890,1.5]')).toEqual(['12345678901234567890', 1.5]);
  const deep = '['.repeat(65) + ']'.repeat(65);
  expect(parseResult(deep)).toBe(deep);
});
