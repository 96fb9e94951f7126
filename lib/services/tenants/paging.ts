import { parseInput } from '@/lib/core/parse-input';
import { Page, type List } from '@/lib/core/wire';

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
