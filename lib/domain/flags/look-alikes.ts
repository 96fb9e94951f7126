import { remove } from 'confusables';
import { distance } from 'fastest-levenshtein';
import { domainOf, isLabel, isPath, type Leaf } from './leaves';
import type { Known } from './profile';
import { LONGEST, type Spelling, spellingOf } from './spelling';
import type { Flag, OriginKind } from './types';

const SHORTEST = 5;

/** What is left of two texts without what they share at both ends. */
function differenceOf(a: string, b: string): [string, string] {
  let [head, tail] = [0, 0];
  while (head < a.length && a[head] === b[head]) head++;
  while (head + tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}

/** Numbered things, such as web-1 and web-2, differ on purpose. So do short names, and codes in capitals and digits. */
function isNear({ key: a, skeleton }: Spelling, known: Spelling): boolean {
  const b = known.key;
  if (a === b || Math.max(a.length, b.length) > LONGEST || Math.abs(a.length - b.length) > 2) return false;
  const [own, theirs] = differenceOf(a, b);
  if (/^[\d.]*$/.test(own + theirs)) return false;
  if (skeleton === known.skeleton) return true;
  if (Math.max(own.length, theirs.length) > 2) return false;
  const isSwap = own.length === 2 && own === [...theirs].reverse().join('');
  const words = (text: string) => text.split(/[^\p{L}]+/u).filter(Boolean);
  const [changed = '', was = ''] = [
    words(a).find((word) => !words(b).includes(word)),
    words(b).find((word) => !words(a).includes(word)),
  ];
  const isWordy = Math.max(changed.length, was.length) >= SHORTEST - 1 || !/[\p{L}\d]/u.test(own + theirs);
  return (
    a.length >= SHORTEST && isWordy && !/\d/.test(own + theirs) && (isSwap || distance(own, theirs) === 1)
  );
}

/** Also a known domain under another ending, with a word added, or at the start of a longer one. A subdomain is at home. */
function isNearDomain(own: string, known: string): boolean {
  if (own === known || own.endsWith(`.${known}`) || known.endsWith(`.${own}`)) return false;
  const [stem, knownStem] = [own, known].map((domain) => domain.split('.').at(-2) ?? '') as [string, string];
  const isRenamed =
    stem === knownStem
      ? own.split('.').at(-1) !== known.split('.').at(-1)
      : stem.split('-').includes(knownStem);
  return (
    isNear(spellingOf(own), spellingOf(known)) ||
    own.startsWith(`${known}.`) ||
    (knownStem.length >= SHORTEST - 1 && isRenamed)
  );
}

export function lookAlike(leaf: Leaf, known: Known[], from: OriginKind | undefined): Flag | undefined {
  const { value, path, key } = leaf;
  if (typeof value !== 'string' || !isLabel(leaf) || from === 'user') return undefined;
  if (known.some((each) => each.key === key) || (isPath(leaf) && from !== undefined && from !== 'nowhere'))
    return undefined;
  const own = domainOf(value)?.domain;
  const isAtHome = known.some(({ text }) => own && domainOf(text)?.domain === own);
  const like =
    known.find((each) => isNear(leaf, each)) ??
    (own && !isAtHome
      ? known.find(({ text }) => isNearDomain(own, domainOf(text)?.domain ?? own))
      : undefined);
  return like && { kind: 'look_alike', say: 'look_alike', path, quotes: { known: like.quote } };
}

const WORD = /[\p{L}\p{M}]{3,64}/gu;
const OTHER_SCRIPTS = /[\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Armenian}\p{Script=Cherokee}]/u;

/** A word of Latin letters with others among them that pass for Latin. */
export function mixedScripts({ value, path }: Leaf): Flag | undefined {
  if (typeof value !== 'string' || !OTHER_SCRIPTS.test(value)) return undefined;
  for (const { 0: word, index } of value.slice(0, LONGEST * 10).matchAll(WORD)) {
    if (OTHER_SCRIPTS.test(word) && /[a-z].*[a-z]/i.test(word) && /^[a-z]+$/i.test(remove(word)))
      return {
        kind: 'look_alike',
        say: 'mixed_scripts',
        path,
        quotes: { value: { path, span: [index, index + word.length] } },
      };
  }
  return undefined;
}
