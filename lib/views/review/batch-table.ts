import type { JsonObject } from '@/lib/core/json';
import { isNamedAsId, leavesOf } from '@/lib/domain/flags/leaves';
import { type Caption, captionAt, orderedKeys } from './schema';
import { leaves, pathName, sameValue, valueAt } from '@/lib/core/values';

/** Values are JSON text. A request that lacks the parameter has `null`. */
export interface BatchTable {
  shared: (Caption & { name: string; value: string })[];
  columns: (Caption & { name: string; cells: (string | null)[] })[];
}

/** Sets what all the requests share apart from what differs. Every value of every request is in one of the two. */
export function batchTable(requests: JsonObject[], schema: JsonObject): BatchTable {
  const order = orderedKeys(schema, requests.flatMap(Object.keys));
  const paths = new Map(
    requests
      .flatMap((params) => leaves(params))
      .sort((a, b) => order.indexOf(a.path[0] ?? '') - order.indexOf(b.path[0] ?? ''))
      .map(({ path }) => [pathName(path), path]),
  );
  // Equal amounts add up too, so they keep a column and its total.
  const amounts = leavesOf(requests[1] ?? {})
    .filter((leaf) => typeof leaf.value === 'number' && !isNamedAsId(leaf))
    .map(({ path }) => pathName(path));
  const table: BatchTable = { shared: [], columns: [] };
  for (const [name, path] of paths) {
    const values = requests.map((params) => valueAt(params, path));
    const head = { name, ...captionAt(schema, path) };
    if (!amounts.includes(name) && values.every((value) => sameValue(value, values[0]))) {
      table.shared.push({ ...head, value: JSON.stringify(values[0]) });
    } else {
      table.columns.push({ ...head, cells: values.map((value) => JSON.stringify(value) ?? null) });
    }
  }
  return table;
}

/** The sum of a column of numbers, without the noise of binary fractions. Anything else has no total. */
export function totalOf(cells: (string | null)[]): number | undefined {
  const numbers = cells.filter((cell) => cell !== null).map(Number);
  if (numbers.length === 0 || numbers.some(Number.isNaN)) return undefined;
  const sum = numbers.reduce((a, b) => a + b);
  return numbers.every(Number.isInteger) ? sum : Number(sum.toPrecision(15));
}
