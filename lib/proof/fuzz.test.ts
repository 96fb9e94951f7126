import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { draw, shown, tally, TIMES, unlessItHangs } from '@/e2e/support/fuzz/draw';
import { mutateText, mutateTree, textEdit, treeEdit } from '@/e2e/support/fuzz/mutate';
import { ProofError } from './document';
import { verifyBundle } from './verify-bundle';

const TEXT = readFileSync(new URL('../../e2e/fixtures/0.1.0/bundle.json', import.meta.url), 'utf8');
const BUNDLE = JSON.parse(TEXT);
const TRUST = { publicKeys: [BUNDLE.keys[0].public_key], seals: [BUNDLE.seal] };

/** Nothing signs `consistency`: each of its paths is checked when a kept seal calls for it. */
const signedIn = (text) => ({ ...JSON.parse(text.trim()), consistency: undefined });

function inAnEvent([n, edit]) {
  const at = n % BUNDLE.events.length;
  const event = JSON.stringify(mutateTree(JSON.parse(BUNDLE.events[at]), edit));
  return JSON.stringify({ ...BUNDLE, events: BUNDLE.events.with(at, event) });
}

function inAMember([n, edit]) {
  const name = Object.keys(BUNDLE)[n % Object.keys(BUNDLE).length];
  return JSON.stringify({ ...BUNDLE, [name]: mutateTree(BUNDLE[name], edit) });
}

test('the bundle that is mutated verifies as it is', () => {
  expect(verifyBundle(TEXT, TRUST)).toMatchObject({ trusted_key: true, kept_seal: { covers: true } });
});

test.each([
  ['text', textEdit, (edit) => mutateText(TEXT, edit)],
  ['members', fc.tuple(fc.nat(), treeEdit), inAMember],
  ['events', fc.tuple(fc.nat(), treeEdit), inAnEvent],
])(
  'a bundle with mutated %s is refused with a cause, unless all that is signed is whole',
  { timeout: 120_000 * TIMES },
  (subject, edits, mutate) => {
    const outcomes = tally(`Bundles (${subject})`);
    const faults = [];
    for (const edit of draw(subject, edits, 150)) {
      const text = mutate(edit);
      try {
        unlessItHangs(() => verifyBundle(text, TRUST));
        outcomes.add('verified');
        if (!isDeepStrictEqual(signedIn(text), signedIn(TEXT))) faults.push(`verified: ${shown(edit)}`);
      } catch (error) {
        if (!(error instanceof ProofError)) faults.push(error.stack);
        outcomes.add(
          /malformed|JSON|"format"/.test(error.message) ? 'misshapen' : 'well shaped, and refused',
        );
      }
    }
    outcomes.report();
    expect(faults).toEqual([]);
    expect(outcomes.share('well shaped, and refused')).toBeGreaterThan(0.1);
  },
);
