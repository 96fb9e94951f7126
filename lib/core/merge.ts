/** `{ ...base, ...changes }`, for the path of every call: Node 20 takes ten times as long over a literal that starts with a spread. */
export function merge<Base extends object, Changes extends object>(
  base: Base,
  changes: Changes,
): Base & Changes {
  return Object.assign({}, base, changes);
}
