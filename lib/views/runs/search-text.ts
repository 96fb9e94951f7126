import type { Json } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { MASK } from '@/lib/core/vocabulary';

/** More would narrow a search no further, and each is one more list for the index to read. */
const GRAMS_A_SEARCH = 12;

/** Without the differences of case and of width. A sigma's lower case depends on where in a word it stands. */
export const folded = (text: string) =>
  text.toWellFormed().normalize('NFKC').toLowerCase().replaceAll('ς', 'σ').replaceAll('\0', '\uFFFD');

function valuesIn(value: Json | undefined): string[] {
  if (value === undefined || value === null || value === MASK) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(valuesIn) : [String(value)];
}

/** The values in some content. The shortest come first, so that a long one crowds out no id. */
export function searchTextOf(content: (Json | undefined)[]): string {
  const values = [...new Set(content.flatMap(valuesIn))].sort((a, b) => a.length - b.length);
  return folded(values.join('\n').slice(0, LIMITS.searchedChars));
}

/**
 * A number for each three characters in a row, and for each two outside ASCII, as many Chinese words are. A text that
 * holds another has all of its numbers. PostgreSQL's own trigrams need an extension, and skip what its locale does not know.
 */
export function gramsOf(text: string): number[] {
  const grams = new Set<number>();
  for (let at = 0; at + 1 < text.length; at++) {
    const [first, second] = [text.charCodeAt(at), text.charCodeAt(at + 1)];
    const pair = Math.imul(first, 0x10001) + second * 251;
    if (first > 127 && second > 127) grams.add(~pair);
    if (at + 2 < text.length) grams.add((pair + text.charCodeAt(at + 2)) | 0);
  }
  return [...grams];
}

/** Some of them, from all along what is sought. */
export function gramsToSeek(text: string): number[] {
  const all = gramsOf(text);
  const every = Math.ceil(all.length / GRAMS_A_SEARCH);
  return all.filter((_, at) => (all.length - 1 - at) % every === 0);
}
