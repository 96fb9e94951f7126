/**
 * `{ ...base, ...changes }`, for the path of every call. Node 20 can take ten times as long over a literal that starts
 * with a spread, and `Object.assign` turns an object as large as a step into a slow dictionary.
 */
export function merge<Base extends object, Changes extends object>(
  base: Base,
  changes: Changes,
): Base & Changes {
  return { __proto__: Object.prototype, ...base, ...changes };
}
