import type { Json } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { MASK } from '@/lib/core/vocabulary';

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
