import { canonicalJson } from '@/lib/core/hash';
import { isJsonObject, type Json } from '@/lib/core/json';
import type { Change } from '@/lib/core/wire';

/** What an edit changed, by dotted path. Objects are compared by key, and anything else as a whole. */
export function changesBetween(from: Json | undefined, to: Json | undefined, path: string[] = []): Change[] {
  if (isJsonObject(from) && isJsonObject(to)) {
    const own = (object: typeof from, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
    const keys = new Set([...Object.keys(from), ...Object.keys(to)]);
    return [...keys].sort().flatMap((key) => changesBetween(own(from, key), own(to, key), [...path, key]));
  }
  const same = from !== undefined && to !== undefined && canonicalJson(from) === canonicalJson(to);
  return same ? [] : [{ path: path.join('.'), from, to }];
}
