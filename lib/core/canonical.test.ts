import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from './canonical';

const awkward = fc.string({
  unit: fc.constantFrom('\\', 'u', 'ud8', 'd', '8', '"', '\0', '\ud83d', '\ude00', 'é', '1', '10', '\uffff'),
});

function outcomeOf(write, value) {
  try {
    return write(value);
  } catch {
    return 'refused';
  }
}

test('the canonical form is that of the RFC 8785 reference package, and the same values are refused', () => {
  const value = fc.anything({
    key: awkward,
    values: [awkward, fc.double(), fc.constantFrom(null, true, undefined)],
    maxDepth: 3,
  });
  const outcomes = fc.sample(fc.array(value, { maxLength: 2 }), { seed: 8785, numRuns: 5000 }).map((one) => {
    expect(outcomeOf(canonicalJson, one)).toBe(outcomeOf(canonicalize, one));
    return outcomeOf(canonicalJson, one);
  });
  expect(outcomes.filter((text) => text === 'refused').length).toBeGreaterThan(500);
  expect(outcomes.filter((text) => text.length > 20).length).toBeGreaterThan(100);
});

test('many keys are ordered by UTF-16 code units, whole numbers among them', () => {
  const keys = [...Array(300).keys(), '\u{1F600}', '\uFB33', '__proto__', 'toJSON', 'length'];
  const value = Object.fromEntries(keys.map((key) => [key, 1]));
  expect(canonicalJson(value)).toBe(canonicalize(value));
});
