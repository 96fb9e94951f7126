import { describe, expect, it } from 'vitest';
import { celAmount, celBoolean, celValue } from './cel';
import { renderValue } from './template';

const params = { n: 7, half: 0.5, zero: 0, i: 1, xs: ['a', 'b', 'c'], none: null, s: 'Hello', big: 1e308 };

describe('an expression', () => {
  it.each([
    ['params.n + 1', 8],
    ['1 + params.n', 8],
    ['params.n * 1.5', 10.5],
    ['params.n / 2', 3.5],
    ['params.n % 2', 1],
    ['params.n - params.half', 6.5],
    ['-params.n', -7],
    ['size(params.xs) / 2', 1.5],
    ['size(params.xs) * params.half', 1.5],
    ['size(params.xs) > params.n', false],
    ['params.n == 7', true],
    ['params.n in [6, 7]', true],
    ['params.xs[1]', 'b'],
    ['params.xs[params.i]', 'b'],
    ['params.xs[params.i + 1]', 'c'],
    ['params.xs[size(params.xs) - 1]', 'c'],
    ['params.xs.filter(x, x != "a")', ['b', 'c']],
    ['{"n": params.n + 1}', { n: 8 }],
    ['"PO-" + string(params.n)', 'PO-7'],
    ['params.s.lowerAscii().matches("^h.*o$")', true],
    ['has(params.none)', true],
    ['"none" in params', true],
    ['has(params.absent)', false],
    ['has(params.toString)', false],
    ['double("1.5")', 1.5],
  ])('%s is %j', (source, expected) => {
    expect(celValue(source, { params })).toEqual(expected);
  });

  it.each([
    'params.absent > 1',
    'params.s > 1',
    'params.n / params.zero > 1',
    'params.zero / params.zero > 1',
    'params.n % 0 == 1',
    'params.big * 10 > 1',
    'double(params.s) > 1',
    'double("") > 1',
    'params.xs[3]',
    'params.xs[params.half]',
    '9007199254740993',
    'b"x"',
  ])('%s fails instead of giving a value', (source) => {
    expect(() => celValue(source, { params })).toThrow();
  });

  it.each(['constructor', '$typeName', '__proto__'])('reads %s as a key like any other', (key) => {
    const odd = JSON.parse(`{"${key}": "google.protobuf.BoolValue", "value": true, "n": 2}`);
    expect(celValue('params.inner.n', { params: { inner: odd } })).toBe(2);
    expect(JSON.stringify(celValue('params', { params: odd }))).toBe(JSON.stringify(odd));
  });

  it('is no condition unless it is a boolean, and no amount if it is negative', () => {
    expect(() => celBoolean('params.n', { params })).toThrow('neither true nor false');
    expect(() => celAmount('-params.n', { params })).toThrow('0 or more');
    expect(() => celAmount('params.s', { params })).toThrow('0 or more');
  });
});

describe('a template', () => {
  it.each([
    ['{{params.n}}', 7],
    ['{{ params.xs }}', ['a', 'b', 'c']],
    ['{{params.none}}', null],
    ['n={{params.n}}, xs={{params.xs}}', 'n=7, xs=["a","b","c"]'],
    ['{{params.n}}{{params.i}}', '71'],
    ['{{ {"a": {"b": params.i}} }}', { a: { b: 1 } }],
    ['{{"{{"}}x}}', '{{x}}'],
    ['', ''],
    [{ a: ['{{current.version + 1}}', true] }, { a: [4, true] }],
  ])('%j renders as %j', (template, expected) => {
    expect(renderValue(template, { params, current: { version: 3 } })).toEqual(expected);
  });

  it('leaves braces in an agent’s text as text', () => {
    expect(renderValue('Note: {{params.s}}', { params: { s: '{{current}}' }, current: 1 })).toBe(
      'Note: {{current}}',
    );
  });

  it.each(['{{params.absent}}', '{{current.version}}', '{{params.n'])('%s throws', (template) => {
    expect(() => renderValue(template, { params })).toThrow();
  });
});
