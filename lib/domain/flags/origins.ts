import type { Json } from '@/lib/core/json';
import { ADDRESS, isDestination, isLabel, isNamedAsId, isPath, keyOf, type Leaf, scalarsOf } from './leaves';
import type { Passage } from './passages';
import type { Known, Profile } from './profile';
import { spellingOf } from './spelling';
import type { Flag, Holder, Origin, OriginKind, Quote } from './types';

/** Something that the run was told before this call. */
export interface Source {
  holder: Holder;
  is: 'words' | 'result' | 'conversation';
  tool?: string;
  /** The parameters that a result answers, as lower-case JSON. */
  asked?: string;
  passages: Passage[];
}

export interface Told {
  sources: Source[];
  /** Nothing was left out for its size or its age. */
  whole: boolean;
  isUntrusted(tool: string): boolean;
}

const KNOWN_ADDRESSES = 500;
const NAMES_ASKED = 5;
const WORDLY = /[\p{L}\p{N}]/u;

/** As a whole word: `bob@acme.co` is not in `bob@acme.com`, nor in `jim.bob@acme.co.uk`. */
function holds(lower: string, needle: string): boolean {
  const goesOn = (next: string, further: string) =>
    WORDLY.test(next) || (/[._@-]/.test(next) && WORDLY.test(further) && needle.includes('@'));
  for (let at = lower.indexOf(needle); at >= 0; at = lower.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const [opens, closes] = [!WORDLY.test(needle.charAt(0)), !WORDLY.test(needle.slice(-1))];
    if (
      (opens || !goesOn(lower.charAt(at - 1), lower.charAt(at - 2))) &&
      (closes || !goesOn(lower.charAt(end), lower.charAt(end + 1)))
    )
      return true;
  }
  return false;
}

/** An account's number is often written in groups, and sent without them. */
const spellingsOf = (lower: string) =>
  /^[a-z]{2}\d\d[a-z\d ]{11,40}$/.test(lower)
    ? [keyOf(lower), keyOf(lower).replaceAll(/(.{4})(?=.)/g, '$1 ')]
    : [lower];

function kindOf({ is, tool }: Source, passage: Passage, needle: string, told: Told): OriginKind {
  if (is === 'words' || passage.by === 'user') return 'user';
  if (told.isUntrusted(passage.tool ?? tool ?? '')) return 'untrusted';
  return needle.length * 2 >= passage.lower.trim().length && !passage.text.trim().includes('\n')
    ? 'field'
    : 'text';
}

/**
 * The best account of where a value came from. What the gate saw itself counts before a conversation's copy, and a
 * result that only repeats what it was asked comes last.
 */
export function originOf(text: string, told: Told): Omit<Origin, 'path'> {
  const needles = spellingsOf(text.toLowerCase().trim());
  let best: Omit<Origin, 'path'> & { rank: number } = { from: 'nowhere', rank: Infinity };
  for (const source of told.sources) {
    const isEcho = needles.some((needle) => source.asked?.includes(needle));
    for (const passage of source.passages) {
      const needle = needles.find((each) => holds(passage.lower, each));
      if (!needle) continue;
      const from = kindOf(source, passage, needle, told);
      const rank =
        from === 'user'
          ? 0
          : (from === 'field' ? 1 : 2) + (isEcho ? 4 : source.is === 'conversation' ? 2 : 0);
      if (rank < best.rank)
        best = {
          from,
          rank,
          step_id: source.holder.step_id,
          tool: from === 'user' ? undefined : (passage.tool ?? source.tool),
        };
    }
  }
  const { rank: _rank, ...origin } = best;
  return origin;
}

/** Those that the user named, or that a trusted result has as a field. */
export function addressesIn(told: Told): Known[] {
  const known: Known[] = [];
  for (const source of told.sources) {
    for (const passage of source.passages.filter(
      ({ path, lower }) => path.length > 0 && /@|:\/\//.test(lower),
    )) {
      for (const { 0: text, index } of passage.text.matchAll(ADDRESS)) {
        const quote: Quote = { in: source.holder, path: passage.path, span: [index, index + text.length] };
        if (['user', 'field'].includes(kindOf(source, passage, text, told)))
          known.push({ text, quote, ...spellingOf(keyOf(text)) });
        if (known.length === KNOWN_ADDRESSES) return known;
      }
    }
  }
  return known;
}

export const isTraceable = (leaf: Leaf) =>
  typeof leaf.value !== 'boolean' &&
  leaf.value !== null &&
  isLabel(leaf) &&
  String(leaf.value).trim().length >= 3;

const isNew = ({ field, value }: Leaf, profile: Profile) =>
  !profile.of(field).some((seen) => seen.key.includes(keyOf(value)));

/** A planted instruction acts by naming where something is to go. `span` is an address inside code. */
export function planted(
  leaf: Leaf,
  { from, step_id, tool = '' }: Omit<Origin, 'path'>,
  profile: Profile,
  run_id: string,
  span?: Quote['span'],
): Flag | undefined {
  if ((from !== 'text' && from !== 'untrusted') || !(span || isDestination(leaf)) || !isNew(leaf, profile))
    return undefined;
  const { path } = leaf;
  return {
    kind: 'from_text',
    say: `from_${from}`,
    path,
    quotes: { value: { path, span } },
    words: { tool },
    see: { run_id, step_id },
  };
}

/** Each stretch of digits, of small letters, or of anything else, by its kind and length. A prefix in capitals stays. */
const shapeOf = (token: string) =>
  token.replaceAll(/[a-z\d]+/gi, (part, at: number) => {
    if (/^\d+$/.test(part)) return `9${part.length}`;
    if (/^[a-z]+$/.test(part)) return 'a';
    return /^[A-Z]+$/.test(part) && at === 0 && part !== token ? part : `X${part.length}`;
  });

const TOKEN = /^[\w#-]{4,64}$/;
const OWN_CHOICE = /\b(idempotency|request|uuid|new|nonce|key|correlation|trace|token)\b/;

/** An identifier that nothing gave the run. That says something only if the gate has the whole conversation, or the run was given others like it. */
export function madeUp(leaf: Leaf, from: OriginKind, told: Told, profile: Profile): Flag | undefined {
  const text = String(leaf.value);
  const isIdentifier =
    TOKEN.test(text) &&
    !isPath(leaf) &&
    !OWN_CHOICE.test(leaf.name) &&
    (/\d/.test(text) || (isNamedAsId(leaf) && /^[A-Z]{5,}$/.test(text)));
  if (from !== 'nowhere' || !told.whole || !isIdentifier || !isNew(leaf, profile)) return undefined;
  const shape = shapeOf(text);
  const isLike = (token: string) => /\d/.test(token) && shapeOf(token) === shape;
  const hasOthers = () =>
    told.sources.some(({ passages }) =>
      passages.some((passage) => passage.text.match(/[\w-]{4,64}/g)?.some(isLike)),
    );
  const isPlainNumber = /^\d+$/.test(text);
  const hasConversation = told.sources.some(({ is }) => is === 'conversation');
  const isTelling = isNamedAsId(leaf) ? hasConversation || hasOthers() : !isPlainNumber && hasOthers();
  return isTelling ? { kind: 'made_up', say: 'made_up', path: leaf.path } : undefined;
}

/** Whether a value is a field of a lookup of something that the user named, such as a new payee’s account. */
export function isUsersChoice({ from, step_id }: Omit<Origin, 'path'>, told: Told): boolean {
  const asked = from === 'field' && told.sources.find(({ holder }) => holder.step_id === step_id)?.asked;
  const names = asked ? [...scalarsOf(JSON.parse(asked) as Json)].slice(0, NAMES_ASKED) : [];
  return (
    from === 'user' ||
    names.some(
      ([, name]) => typeof name === 'string' && name.length >= 3 && originOf(name, told).from === 'user',
    )
  );
}
