import { z } from 'zod';
import { GateError } from './errors';
import { parseInput } from './parse-input';
import { type List, Page } from './wire';

/** The sort key of the last item that a page held. */
export function readCursor<Schema extends z.ZodType>(
  schema: Schema,
  cursor?: string,
): z.output<Schema> | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new GateError('invalid_request', 'cursor: must be the next_cursor of an earlier page of this list');
  }
}

export const writeCursor = (key: unknown) => Buffer.from(JSON.stringify(key)).toString('base64url');

/** `rows` is read with one more than `limit`, which is how a next page is known to exist. */
export function pageOf<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown): List<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, next_cursor: last ? writeCursor(keyOf(last)) : null };
}

const TextPage = Page.refine(({ cursor }) => !cursor?.includes('\0'), {
  path: ['cursor'],
  message: 'is not one that this list gave',
});

/** One page of a list that is ordered by a unique text, which is then its cursor. */
export async function pageAfter<Item>(
  input: unknown,
  cursorOf: (item: Item) => string,
  load: (after: string, take: number) => Promise<Item[]>,
): Promise<List<Item>> {
  const { cursor = '', limit } = parseInput(TextPage, input);
  const found = await load(cursor, limit + 1);
  const items = found.slice(0, limit);
  const last = items.at(-1);
  return { items, next_cursor: last && found.length > limit ? cursorOf(last) : null };
}

/** A page of what is all in memory, in the order of `keyOf`. */
export function pageBy<Item>(
  items: Item[],
  page: { cursor?: string; limit: number },
  keyOf: (item: Item) => string,
): List<Item> {
  const last = readCursor(z.string(), page.cursor) ?? '';
  const rest = items.filter((item) => keyOf(item) > last).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return pageOf(rest, page.limit, keyOf);
}
