import { maxBy, minBy } from 'es-toolkit';
import { groupBy } from '@/lib/core/group-by';
import {
  domainOf,
  fieldOf,
  isAmount,
  isDestination,
  isLabel,
  isNamedAsId,
  isPath,
  keyOf,
  type Leaf,
} from './leaves';
import { callsIn, ENOUGH, type Profile, quoteOf, type Seen } from './profile';
import type { Flag, OriginKind } from './types';

const FAR = { above: 2, below: 10, steady: 3, forOne: 5 };
/** A pair, or one payee's usual amount, rests on this many calls. */
const REPEATS = 3;
const PAIRED_FIELDS = 30;

const valueOf = ({ value }: Leaf) => Number(value);

const singlesIn = (leaves: Leaf[]) =>
  leaves.filter((leaf) => isLabel(leaf) && !leaf.field.includes('[]')).slice(0, PAIRED_FIELDS);

const withValueOf = (profile: Profile, { field, key }: Leaf) => profile.byValue(field).get(key) ?? [];

export function unusualNumber(leaf: Leaf, leaves: Leaf[], profile: Profile): Flag | undefined {
  if (!isAmount(leaf)) return undefined;
  const seen = profile.of(leaf.field).filter(isAmount) as Seen[];
  const [least, most, count] = [minBy(seen, valueOf), maxBy(seen, valueOf), callsIn(seen)];
  if (!least || !most || count < ENOUGH) return undefined;
  const flag = (say: string, known: Seen, more: Partial<Flag> = {}): Flag => ({
    kind: 'unusual_number',
    say,
    path: leaf.path,
    words: { count },
    ...more,
    quotes: { known: quoteOf(known), ...more.quotes },
  });
  const [value, low, high] = [leaf.value, valueOf(least), valueOf(most)];
  if (value < 0 && low >= 0) return flag('number_sign', least);
  if (value > 0 && high <= 0 && low < 0) return flag('number_sign', most);
  if (high > 0 && value >= high * FAR.above) return flag('number_above', most);
  if ((low < 0 && value <= low * FAR.above) || (low > 0 && value * FAR.below <= low))
    return flag('number_below', least);

  for (const anchor of leaf.field.includes('[]') ? [] : singlesIn(leaves)) {
    const calls = new Set(withValueOf(profile, anchor).map(({ call }) => call));
    const own = seen.filter(({ call }) => calls.has(call));
    const [bottom, top] = [minBy(own, valueOf), maxBy(own, valueOf)];
    if (callsIn(own) <= REPEATS || !bottom || !top || valueOf(top) <= 0) continue;
    const isSteady = valueOf(top) <= valueOf(bottom) * 1.5;
    if (value >= valueOf(top) * (isSteady ? FAR.steady : FAR.forOne))
      return flag('number_above_for', top, {
        quotes: { anchor: { path: anchor.path } },
        words: { count: callsIn(own) },
      });
  }
  return undefined;
}

/** The commonest value, if so few have come only once that a new one is a surprise. */
function usualAmong(groups: Map<string, Seen[]>, own: string): Seen | undefined {
  if (groups.has(own)) return undefined;
  const sizes = [...groups.values()].map(callsIn);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const isFew = groups.size * 2.5 <= total && sizes.filter((size) => size === 1).length * 10 <= total;
  return isFew && callsIn([...groups.values()].flat()) >= ENOUGH
    ? maxBy([...groups.values()], callsIn)?.[0]
    : undefined;
}

/** An identifier or a file that the run has just looked up is no surprise. */
export function newValue(leaf: Leaf, profile: Profile, from: OriginKind | undefined): Flag | undefined {
  const isLookedUp = from === 'field' && !isDestination(leaf) && (isNamedAsId(leaf) || isPath(leaf));
  if (!isLabel(leaf) || isLookedUp) return undefined;
  const seen = profile.of(leaf.field);
  const flag = { kind: 'new_value', path: leaf.path, words: { count: callsIn(seen) } } as const;
  const own = domainOf(leaf.value);
  const atHome = own && usualAmong(profile.byDomain(leaf.field), own.domain);
  if (atHome)
    return { ...flag, say: 'new_domain', quotes: { known: quoteOf(atHome, domainOf(atHome.value)?.span) } };
  const usual = !isPath(leaf) && usualAmong(profile.byValue(leaf.field), leaf.key);
  return usual ? { ...flag, say: 'new_value', quotes: { known: quoteOf(usual) } } : undefined;
}

/** Whether one field has always settled the other, and in more than one way. */
function settles(profile: Profile, anchor: Leaf, partners: Map<Seen['call'], Seen>): boolean {
  const groups = [...profile.byValue(anchor.field).values()].filter(({ length }) => length > 1);
  const partnersOf = (group: Seen[]) =>
    new Set(group.map(({ call }) => keyOf(partners.get(call)?.value ?? null)));
  const steady = groups.filter((group) => partnersOf(group).size === 1);
  const isVaried = new Set([...partners.values()].map(({ key }) => key)).size > 1;
  return isVaried && steady.length >= groups.length * 0.8;
}

/** Of two fields that have parted, the one that says where something goes is named. */
export function brokenPairs(leaves: Leaf[], profile: Profile): Flag[] {
  if (profile.approved.length < ENOUGH) return [];
  const singles = singlesIn(leaves);
  const anchors = singles
    .map((anchor) => ({ anchor, same: withValueOf(profile, anchor) }))
    .filter(({ same }) => same.length >= REPEATS);
  const rank = (leaf: Leaf) => Number(isDestination(leaf)) + Number(isNamedAsId(leaf));
  const named = new Set<Leaf>();
  return singles
    .toSorted((a, b) => rank(b) - rank(a))
    .flatMap((leaf): Flag | [] => {
      const partners = new Map(profile.of(leaf.field).map((seen) => [seen.call, seen]));
      for (const { anchor, same } of anchors.filter(
        (each) => each.anchor !== leaf && !named.has(each.anchor),
      )) {
        const before = same.map(({ call }) => partners.get(call));
        const [known] = before;
        const isSteady = known && before.every((each) => each && each.key === known.key);
        if (!isSteady || known.key === leaf.key || !settles(profile, anchor, partners)) continue;
        named.add(leaf);
        const quotes = { anchor: { path: anchor.path }, known: quoteOf(known) };
        return {
          kind: 'broken_pair',
          say: 'broken_pair',
          path: leaf.path,
          quotes,
          words: { count: same.length },
        };
      }
      return [];
    });
}

/** Each once, at the outermost key that is new. */
export function newParameters(leaves: Leaf[], profile: Profile): Flag[] {
  const count = profile.approved.length;
  const flags = new Map<string, Flag>();
  for (const { path, value } of count < ENOUGH
    ? []
    : [...groupBy(leaves, ({ field }) => field).values()].map(([leaf]) => leaf as Leaf)) {
    const depth = path.findIndex((_, at) => !profile.hasAnyUnder(fieldOf(path.slice(0, at + 1))));
    const part = path.slice(0, depth + 1);
    if (depth >= 0 && value !== null && value !== '')
      flags.set(fieldOf(part), { kind: 'new_parameter', say: 'new_parameter', path: part, words: { count } });
  }
  return [...flags.values()];
}
