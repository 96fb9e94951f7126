import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { examplesOf, missingFrom } from '@/e2e/support/manual/examples';
import { openReader } from '@/e2e/support/manual/reader';
import { packagePath } from '@/lib/settings/package-path';

/** All of their steps are taken in a browser, and the browser tests take them. */
const IN_A_BROWSER = ['passkeys.md', 'phone.md'];
const GUIDES = readdirSync(packagePath('docs/guides')).filter(
  (name) => name !== 'README.md' && !IN_A_BROWSER.includes(name),
);

let reader;
beforeAll(async () => void (reader = await openReader()));
afterAll(() => reader.close());

let tutorial;
const followTutorial = () => (tutorial ??= reader.follow('docs/tutorial.md'));

test('the tutorial works as it is written', () => followTutorial());

describe('after the tutorial', () => {
  beforeAll(async () => {
    await followTutorial();
    await reader.follow('docs/guides/README.md');
  });

  test.each(GUIDES)('the guide %s works as it is written', (name) => reader.follow(`docs/guides/${name}`));
});

test.each(IN_A_BROWSER)('the guide %s has no example that goes untried', (name) => {
  expect(examplesOf(`docs/guides/${name}`)).toEqual([]);
});

test('a block that would not be run is refused, unless the page says why', () => {
  const block = '```yaml\ntenant: acme\n```\n';
  expect(() => examplesOf('a.md', block)).toThrow('no test would run');
  expect(examplesOf('a.md', `<!-- not run: it is a part -->\n\n${block}`)).toEqual([]);
});

test('a page’s output must be printed in whole lines, and in its order', () => {
  const missing = (...lines) => missingFrom('one [1]\nnoise\ntwo 2\n', lines);
  expect([missing('one [1]', 'two …'), missing('two 2', 'one [1]'), missing('one')]).toEqual([
    undefined,
    'one [1]',
    'one',
  ]);
});
