import { HOLE, type Issue, ISSUE_WORDS } from '@/lib/core/issues';
import chinese from './messages/zh/server-words.json';

/*
 * The server speaks English, to the API, to agents and in its log. Each other language has a table from the server's
 * sentences, with holes for their values, to its own. A translation may leave out a hole that holds a library's prose.
 */

export interface Worded {
  /** Absent if the reader's language has no words for it. */
  text?: string;
  /** Whether `text` says all that the server did. */
  whole: boolean;
}

interface Entry {
  /** The words around the holes: one more than there are holes. */
  fixed: string[];
  holes: string[];
  translation: string;
}

const isEven = (_: string, at: number) => at % 2 === 0;

function compile(table: Record<string, string>): Map<string, Entry> {
  const entries = Object.entries(table).map(([english, translation]): [string, Entry] => {
    const parts = english.split(HOLE);
    return [english, { fixed: parts.filter(isEven), holes: parts.slice(1).filter(isEven), translation }];
  });
  // The sentence that leaves least to its holes is tried first.
  return new Map(entries.sort(([, a], [, b]) => b.fixed.join('').length - a.fixed.join('').length));
}

const TABLES: Record<string, Map<string, Entry> | undefined> = { zh: compile(chinese) };

/** A sentence can hold another, as a problem holds its hint. */
const DEPTH = 4;

function valuesIn(text: string, { fixed: [first = '', ...rest], holes }: Entry): Issue['values'] {
  if (!text.startsWith(first)) return undefined;
  const values: Record<string, string> = {};
  let from = first.length;
  for (const [at, words] of rest.entries()) {
    const to = at === rest.length - 1 ? text.length - words.length : text.indexOf(words, from);
    if (to <= from || !text.startsWith(words, to)) return undefined;
    values[holes[at] ?? ''] = text.slice(from, to);
    from = to + words.length;
  }
  return from === text.length ? values : undefined;
}

const isProse = (value: string) => /[a-z] [a-z]/i.test(value.replace(/"[^"]*"/g, '""'));

/** `asIs` says which values may stand untranslated. One in quotes always does. */
function fill(
  table: Map<string, Entry>,
  { fixed, holes, translation }: Entry,
  values: Record<string, string>,
  depth: number,
  asIs: (value: string) => boolean,
): Worded | undefined {
  const worded = new Map<string, Worded>();
  for (const [at, hole] of holes.entries()) {
    const value = values[hole] ?? '';
    const isQuoted = /["`]$/.test(fixed[at] ?? '');
    const own = translation.includes(`{${hole}}`)
      ? ((isQuoted ? undefined : translate(table, value, depth - 1)) ??
        (isQuoted || asIs(value) ? { text: value, whole: true } : undefined))
      : { whole: false };
    if (!own) return undefined;
    worded.set(hole, own);
  }
  return {
    text: translation.replace(HOLE, (all, hole: string) => worded.get(hole)?.text ?? all),
    whole: [...worded.values()].every(({ whole }) => whole),
  };
}

function translate(table: Map<string, Entry>, text: string, depth: number): Worded | undefined {
  if (depth === 0) return undefined;
  for (const entry of table.values()) {
    const values = valuesIn(text, entry);
    const worded = values && fill(table, entry, values, depth, (value) => !isProse(value));
    if (worded) return worded;
  }
  return undefined;
}

/** What the server said, in the reader's language: by its kind if it has one, and otherwise line by line. */
export function inLanguage(locale: string, { message, kind, values = {} }: Issue): Worded {
  const table = TABLES[locale];
  if (!table) return { text: message, whole: true };
  const ofKind = kind && table.get(ISSUE_WORDS[kind]);
  const lines = ofKind
    ? [fill(table, ofKind, values, DEPTH, () => true)]
    : message.split('\n').map((line) => translate(table, line, DEPTH));
  return {
    text: lines.flatMap((line) => line?.text ?? []).join('\n') || undefined,
    whole: lines.every((line) => line?.whole),
  };
}
