import { remove } from 'confusables';

/** No longer text is held to look like another. */
export const LONGEST = 200;

const ALIKE: Record<string, string> = { rn: 'm', vv: 'w', 0: 'o', 1: 'l', i: 'l', 5: 's' };

export interface Spelling {
  key: string;
  /** The same for two keys that look the same. */
  skeleton: string;
}

export function spellingOf(key: string): Spelling {
  if (key.length > LONGEST) return { key, skeleton: key };
  const latin = remove(key).toLowerCase();
  return { key, skeleton: latin.replaceAll(/rn|vv|[01i5]/g, (each) => ALIKE[each] ?? each) };
}
