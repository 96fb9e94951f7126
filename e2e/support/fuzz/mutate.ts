import fc from 'fast-check';
import * as awkward from './awkward';

/** One change to a JSON value. `at` and `from` choose among its places, whatever it holds. */
export const treeEdit = fc.record({
  kind: fc.constantFrom('alike', 'alike', 'alike', 'extend', 'borrow', 'replace', 'remove', 'add', 'rename'),
  at: fc.nat(),
  from: fc.nat(),
  key: awkward.key,
  text: awkward.text,
  number: awkward.number,
  value: awkward.value,
});

/** One change to text. */
export const textEdit = fc.record({
  kind: fc.constantFrom('insert', 'word', 'word', 'delete', 'copy', 'cut'),
  at: fc.nat(),
  from: fc.nat(),
  length: fc.integer({ min: 1, max: 40 }),
  token: awkward.token,
});

export const pick = (items, n: number) => items[n % items.length];

const isHolder = (value) => typeof value === 'object' && value !== null;

function placesIn(holder) {
  return Object.entries(holder).flatMap(([key, value]) => [
    { holder, key, value },
    ...(isHolder(value) ? placesIn(value) : []),
  ]);
}

/** Assignment would take `__proto__` for the prototype. */
function put(holder, key, value) {
  const own = { value: structuredClone(value), enumerable: true, writable: true, configurable: true };
  Object.defineProperty(holder, key, own);
}

/** A changed copy. `known` are texts that mean something to the reader, such as the ids of what exists. */
export function mutateTree(tree, edit, known: string[] = []) {
  const root = { tree: structuredClone(tree) };
  const places = placesIn(root);
  const leaves = places.filter(({ value }) => !isHolder(value));
  const onLeaf = ['alike', 'extend', 'borrow'].includes(edit.kind) && leaves.length > 0;
  const { holder, key, value } = pick(onLeaf ? leaves : places, edit.at);
  const remove = () =>
    Array.isArray(holder) ? holder.splice(Number(key), 1) : Reflect.deleteProperty(holder, key);

  if (edit.kind === 'remove') remove();
  else if (edit.kind === 'replace') put(holder, key, edit.value);
  else if (edit.kind === 'borrow')
    put(holder, key, pick([...known, ...places.map((place) => place.value)], edit.from));
  else if (edit.kind === 'add' || edit.kind === 'rename') {
    const into = edit.kind === 'add' && isHolder(value) ? value : holder;
    if (Array.isArray(into)) into.push(structuredClone(into[0] ?? edit.value));
    else put(into, edit.key, edit.kind === 'add' ? edit.value : value);
    if (edit.kind === 'rename') remove();
  } else if (typeof value === 'number') put(holder, key, edit.number);
  else if (typeof value === 'boolean') put(holder, key, !value);
  else put(holder, key, edit.kind === 'extend' && typeof value === 'string' ? value + edit.text : edit.text);
  return root.tree ?? null;
}

export function mutateText(text: string, { kind, at, from, length, token }): string {
  const splice = (start, count, put = '') => text.slice(0, start) + put + text.slice(start + count);
  const [place, source] = [at % (text.length + 1), from % (text.length + 1)];
  if (kind === 'cut') return text.slice(0, place);
  if (kind === 'delete') return splice(place, length);
  if (kind === 'copy') return splice(place, 0, text.slice(source, source + length));
  const word = kind === 'word' && pick([...text.matchAll(/\w+/g)], at);
  return word ? splice(word.index, word[0].length, token) : splice(place, 0, token);
}
