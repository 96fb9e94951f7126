import type { z } from 'zod';
import { GateError } from './errors';
import type { List } from './wire';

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

/** `rows` is read with one more than `limit`, which is how a next page is known to exist. */
export function pageOf<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown): List<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, next_cursor: last ? Buffer.from(JSON.stringify(keyOf(last))).toString('base64url') : null };
}
