import { expect, test } from 'vitest';
import { compileSchema } from '@/lib/domain/policy/json-schema';
import { readInputSchema } from './upstream';

const DRAFT_04 = 'http://json-schema.org/draft-04/schema#';
const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema';
const read = (inputSchema) => readInputSchema({ name: 'tool', inputSchema });
const of = (x, more = {}) => ({ type: 'object', properties: { x }, ...more });

test.each([
  ['draft-04', of({ id: '/x', minimum: 0, exclusiveMinimum: true }, { $schema: DRAFT_04, id: '/x' }), 1, 0],
  [
    'a reference to a draft-04 id',
    of({ $ref: '#n' }, { $schema: DRAFT_04, definitions: { n: { id: '#n', type: 'number' } } }),
    1,
    'a',
  ],
  ['a bound that is not exclusive', of({ maximum: 5, exclusiveMaximum: false }), 5, 6],
  [
    'a tuple of 2019-09',
    of({ items: [{ type: 'number' }], additionalItems: false }, { $schema: DRAFT_2019 }),
    [1],
    [1, 2],
  ],
  [
    'recursion in 2019-09',
    of({ $recursiveRef: '#' }, { $schema: DRAFT_2019, $recursiveAnchor: true }),
    { x: {} },
    { x: 1 },
  ],
  ['nullable with no type', of({ nullable: true, allOf: [{ type: 'string' }] }), null, 1],
  ['not nullable, with no type', of({ nullable: false, enum: ['a'] }), 'a', null],
  ['no type at all', { properties: { x: { maxLength: 1 } } }, 'a', 'ab'],
  ['the latest draft', of({ type: 'string' }, { $schema: 'http://json-schema.org/schema#' }), 'a', 1],
  ['a property that marks itself required', of({ type: 'string', required: true }), 'a', undefined],
  ['Go’s nulls', of({ type: 'string', enum: null, description: null }, { required: null }), 'a', 1],
  ['PHP’s empty map', of({ type: 'object', properties: [] }), {}, 1],
  ['a language’s own types', of({ type: 'int', maximum: '5' }, { type: 'OBJECT' }), 5, 6],
])('%s is read, and still refuses what it should', (_name, written, fits, misfits) => {
  const { schema, fault } = read(written);
  expect(fault).toBeUndefined();
  const validate = compileSchema(schema);
  expect(validate({ x: fits })).toEqual([]);
  expect(validate(misfits === undefined ? {} : { x: misfits })).not.toEqual([]);
});

test('a sound schema stays as it is, with its properties and values that are named like keywords', () => {
  const written = {
    properties: { id: { type: 'string', nullable: true }, nullable: { const: { id: 'a', nullable: true } } },
  };
  expect(read(written)).toEqual({ schema: written });
});

test.each([
  [{ type: 'string' }, 'does not describe an object'],
  [of({ type: 'Widget' }), '/properties/x/type'],
  [of({ $ref: '#/$defs/gone' }), 'gone'],
  [of({ $ref: 'https://schemas.test/x.json' }), 'schemas.test'],
  [of({ pattern: '(' }), 'regular expression'],
  [of({ maximum: 'ten' }), 'must be a number'],
  [{ $schema: 'https://schemas.test/own' }, '"$schema" must name'],
])('%j is not guessed at', (written, why) => {
  expect(read(written).fault).toContain(why);
});
