import { uniqBy } from 'es-toolkit';
import type { JsonObject } from '@/lib/core/json';
import { pathName, sameValue, valueAt } from '@/lib/core/values';
import { FLAG_KINDS, type FlagKind } from '@/lib/core/vocabulary';
import { brokenPairs, newParameters, newValue, unusualNumber } from './against-history';
import { hidden, secret } from './content';
import { ADDRESS, isFileText, isProse, keyOf, type Leaf, leavesOf, scalarsOf } from './leaves';
import { lookAlike, mixedScripts } from './look-alikes';
import { addressesIn, isTraceable, isUsersChoice, madeUp, originOf, planted, type Told } from './origins';
import { type Profile, profileOf } from './profile';
import { addsUp, type Now, repeat } from './repeats';
import { spellingOf } from './spelling';
import type { Findings, Flag, Origin, PastCall } from './types';

export interface Examination extends Now {
  params: JsonObject;
  schema: JsonObject;
  /** The parameters that hold shell or SQL. Such a tool does so many things that its history has no usual call. */
  code: string[];
  /** Of an edit: what the agent asked for. What differs was typed by a person. */
  asked?: JsonObject;
  ignored: FlagKind[];
  /** Newest first. */
  past: PastCall[];
  told: Told;
}

const MOST = { flags: 12, traced: 60, scanned: 20_000 };

function ofContent(params: JsonObject): Flag[] {
  const flags: (Flag | undefined)[] = [];
  for (const [path, value] of scalarsOf(params)) {
    if (flags.length >= MOST.scanned * 3) break;
    const key = path.at(-1);
    flags.push(typeof key === 'string' ? hidden(path, key) : undefined);
    if (typeof value === 'string') flags.push(hidden(path, value), secret(path, value));
  }
  return flags.filter((flag) => flag !== undefined);
}

/** The addresses inside code, each as a value of its own. */
function inCode(leaf: Leaf, { told, run_id }: Examination, profile: Profile): (Flag | undefined)[] {
  const found = [...String(leaf.value).matchAll(ADDRESS)].slice(0, MOST.traced);
  return found.map(({ 0: value, index }) =>
    planted({ ...leaf, value, ...spellingOf(keyOf(value)) }, originOf(value, told), profile, run_id, [
      index,
      index + value.length,
    ]),
  );
}

/** What deserves a second look in a call, the gravest first, and where each of its values came from. */
export function findFlags(examined: Examination): Findings {
  const { params, schema, code, asked, ignored, past, told, run_id } = examined;
  const profile = profileOf(past);
  const all = leavesOf(params);
  const isCode = ({ path }: Leaf) => code.includes(String(path[0]));
  const leaves = all.filter((leaf) => !isCode(leaf));
  const addresses = addressesIn(told);
  const origins: Origin[] = [];
  const found = [
    ...ofContent(params),
    ...all.filter(isCode).flatMap((leaf) => inCode(leaf, examined, profile)),
  ];

  for (const leaf of leaves) {
    const isTyped = asked && !sameValue(valueAt(asked, leaf.path), leaf.value);
    const origin =
      !isTyped && isTraceable(leaf) && origins.length < MOST.traced
        ? originOf(String(leaf.value), told)
        : undefined;
    if (origin && told.sources.length > 0) origins.push({ path: leaf.path, ...origin });
    found.push(
      origin && planted(leaf, origin, profile, run_id),
      (isProse(leaf) || isFileText(leaf)
        ? undefined
        : lookAlike(leaf, [...profile.known(leaf.field), ...addresses], origin?.from)) ??
        (isFileText(leaf) ? undefined : mixedScripts(leaf)),
      origin && madeUp(leaf, origin.from, told, profile),
    );
    if (code.length > 0) continue;
    const isNew = newValue(leaf, profile, origin?.from);
    found.push(
      unusualNumber(leaf, leaves, profile),
      isNew && origin && isUsersChoice(origin, told) ? undefined : isNew,
    );
  }
  found.push(...all.filter(isCode).map(mixedScripts));
  if (code.length === 0)
    found.push(
      ...brokenPairs(leaves, profile),
      repeat(params, schema, profile, examined),
      addsUp(params, profile, examined),
      ...newParameters(leaves, profile),
    );

  const flags = found.filter((flag) => flag !== undefined).filter(({ kind }) => !ignored.includes(kind));
  const about = ({ path }: Flag) => pathName(path ?? []);
  // That a value is new goes without saying once something worse has been said of it.
  const isSaid = (flag: Flag) =>
    ['new_value', 'made_up'].includes(flag.kind) &&
    flags.some(
      (other) =>
        about(other) === about(flag) && FLAG_KINDS.indexOf(other.kind) < FLAG_KINDS.indexOf(flag.kind),
    );
  const gravestFirst = flags
    .filter((flag) => !isSaid(flag))
    .sort((a, b) => FLAG_KINDS.indexOf(a.kind) - FLAG_KINDS.indexOf(b.kind));
  const firsts = uniqBy(gravestFirst, ({ kind }) => kind);
  const kept = new Set([
    ...firsts,
    ...gravestFirst
      .filter((flag) => !firsts.includes(flag))
      .slice(0, Math.max(0, MOST.flags - firsts.length)),
  ]);
  return { flags: gravestFirst.filter((flag) => kept.has(flag)), origins };
}
