import { maxBy, sortBy, sumBy, windowed } from 'es-toolkit';
import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { pathName } from '@/lib/core/values';
import { isAmount, isDocument, isLabel, isMoment, isProse, type Leaf, leavesOf } from './leaves';
import { ENOUGH, type Profile, quoteOf, type Seen } from './profile';
import type { Flag, PastCall } from './types';

const HOUR_MS = 3_600_000;
/** If this share of a tool's calls are repeats of some kind, that is how the tool is used. */
const ORDINARY = 0.15;
const STREAK = { calls: 4, times: 1.5 };

export interface Now {
  run_id: string;
  agent: string;
  atMs: number;
}

const plain = (value: Leaf['value']) =>
  typeof value === 'string' ? value.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, '') : value;

const numbersIn = (leaves: Leaf[]) =>
  [...new Set(leaves.flatMap(({ value }) => String(value).match(/\d{3,}/g) ?? []))].sort();

/** The latest call with the same key, unless such repeats are ordinary. */
function earlier(
  { past }: Profile,
  own: JsonObject,
  keyOf: (params: JsonObject) => string | undefined,
): PastCall | undefined {
  const [calls, key] = [past.filter(({ fate }) => fate !== 'permitted'), keyOf(own)];
  const same = key === undefined ? undefined : calls.find(({ params }) => keyOf(params) === key);
  if (!same) return undefined;
  const keys = calls.flatMap(({ params }) => keyOf(params) ?? []);
  const repeats = keys.length - new Set(keys).size;
  return repeats > 1 && repeats >= keys.length * ORDINARY ? undefined : same;
}

const exactly = (leaves: Leaf[]) => JSON.stringify(leaves.map(({ path, value }) => [path, value]).sort());

/** A call without what the schema does not name. */
const declaredIn = remembered(({ properties }: JsonObject) =>
  remembered((params: JsonObject) =>
    exactly(
      leavesOf(params).filter(
        ({ path }) => isJsonObject(properties) && Object.hasOwn(properties, path[0] ?? ''),
      ),
    ),
  ),
);

/** A call without its wording. It has to hold a number, or there is nothing to call the same. */
const gistOf = remembered((params: JsonObject): string | undefined => {
  const leaves = leavesOf(params);
  const [prose, rest] = [leaves.filter(isProse), leaves.filter((leaf) => !isProse(leaf))];
  const numbers = numbersIn(prose);
  const isParticular =
    numbers.length > 0 ||
    rest.some((leaf) => isAmount(leaf) || (isLabel(leaf) && /\d{3}/.test(String(leaf.value))));
  return isParticular
    ? JSON.stringify([rest.map(({ path, value }) => [path, plain(value)]).sort(), numbers])
    : undefined;
});

export function repeat(
  params: JsonObject,
  schema: JsonObject,
  profile: Profile,
  { run_id }: Now,
): Flag | undefined {
  const leaves = leavesOf(params);
  const flag = (say: string, { fate, run_id, step_id }: PastCall, path?: Flag['path']): Flag => {
    return { kind: 'repeat', say: `${say}_${fate}`, path, see: { run_id, step_id } };
  };
  const differingFrom = (call: PastCall) => {
    const theirs = leavesOf(call.params);
    const lacks = (others: Leaf[]) => (leaf: Leaf) =>
      !others.some((other) => pathName(other.path) === pathName(leaf.path) && other.value === leaf.value);
    return leaves.find(lacks(theirs)) ?? theirs.find(lacks(leaves));
  };

  const declared = declaredIn(schema);
  const twin = declared(params) === '[]' ? undefined : earlier(profile, params, declared);
  const extra = twin && differingFrom(twin);
  if (twin && extra) return flag('undeclared', twin, extra.path.slice(0, 1));

  for (const { field, path } of leaves.filter(isDocument)) {
    const numberOf = (each: JsonObject) => {
      const [found, ...others] = leavesOf(each).filter((leaf) => leaf.field === field);
      return found && others.length === 0 ? String(plain(found.value)) : undefined;
    };
    const same = earlier(profile, params, numberOf);
    if (same) return flag('document', same, path);
  }

  const like = earlier(profile, params, gistOf);
  const reworded = like && differingFrom(like);
  if (like && reworded) return flag('reworded', like, reworded.path);
  // The card says of any identical call that it ran. It is a flag where that can hardly be meant.
  return like && (like.run_id === run_id || numbersIn(leaves.filter(isProse)).length > 0)
    ? flag('identical', like)
    : undefined;
}

const sortedLeavesOf = remembered((params: JsonObject) => sortBy(leavesOf(params), ['field', 'key']));

/** Calls in a row to one place, more of them than ever before, that together pass the largest single one. */
export function addsUp(params: JsonObject, profile: Profile, now: Now): Flag | undefined {
  const leaves = leavesOf(params);
  const recurs = ({ field }: Leaf) => profile.byValue(field).size * 2 <= profile.of(field).length;
  const anchors = new Set(
    leaves.filter((leaf) => isLabel(leaf) && !isMoment(leaf) && recurs(leaf)).map(({ field }) => field),
  );
  const labelsOf = (each: JsonObject) => sortedLeavesOf(each).filter(({ field }) => anchors.has(field));
  const isAlike = (one: Leaf[], other: Leaf[]) =>
    one.length === other.length &&
    one.every(({ field, key }, at) => other[at]?.field === field && other[at].key === key);
  const calls = profile.past.filter(({ agent, fate }) => agent === now.agent && fate !== 'permitted');
  const place = labelsOf(params);
  const length = calls.findIndex(
    (call) => call.atMs < now.atMs - HOUR_MS || !isAlike(labelsOf(call.params), place),
  );
  if (length + 1 < STREAK.calls) return undefined;

  let [longest, run] = [1, 1];
  for (const [later, call] of windowed(calls.slice(length), 2) as [PastCall, PastCall][]) {
    const isClose = later.atMs - call.atMs < HOUR_MS;
    run = isClose && isAlike(labelsOf(call.params), labelsOf(later.params)) ? run + 1 : 1;
    longest = Math.max(longest, run);
  }
  const streak = calls.slice(0, length);
  for (const { field, path, value } of leaves.filter(isAmount).filter((leaf) => !leaf.field.includes('[]'))) {
    const before = profile.of(field).filter((seen) => isAmount(seen) && !streak.includes(seen.call));
    const largest = maxBy(before, (seen: Seen) => Number(seen.value));
    const sum =
      value +
      sumBy(streak, (call) => Number(leavesOf(call.params).find((leaf) => leaf.field === field)?.value) || 0);
    if (
      !largest ||
      before.length < ENOUGH ||
      length + 1 <= longest ||
      !(sum > Math.abs(Number(largest.value)) * STREAK.times) ||
      largest.value === 0
    )
      continue;
    return {
      kind: 'adds_up',
      say: 'adds_up',
      path,
      quotes: { known: quoteOf(largest) },
      words: { count: length + 1, total: Number(sum.toPrecision(12)) },
    };
  }
  return undefined;
}
