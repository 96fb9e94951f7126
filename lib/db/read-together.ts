import { setImmediate as nextTurn } from 'node:timers/promises';
import { remembered } from '@/lib/core/remembered';
import type { Database } from './database';

interface Group {
  items: unknown[];
  answer: Promise<unknown>;
}

const groupsOf = remembered<object, Map<string, Group>>(() => new Map());

/**
 * One read for all who ask under one key within a turn of the event loop. It begins after each of them has asked, so its
 * answer is as fresh as one of their own would be. `read` is that of the first to ask, and gets the `item` of each.
 */
export function readTogether<Answer, Item = undefined>(
  { pool }: Pick<Database, 'pool'>,
  key: string[],
  read: (items: Item[]) => Promise<Answer>,
  item?: Item,
): Promise<Answer> {
  const groups = groupsOf(pool);
  const name = JSON.stringify(key);
  let group = groups.get(name);
  if (!group) {
    const items: Item[] = [];
    const answer = nextTurn().then(() => {
      groups.delete(name);
      return read(items);
    });
    groups.set(name, (group = { items, answer }));
  }
  group.items.push(item);
  return group.answer as Promise<Answer>;
}

/** The same, where `read` gives one answer for each item, in order. */
export async function readEach<Answer, Item>(
  db: Pick<Database, 'pool'>,
  key: string[],
  read: (items: Item[]) => Promise<Answer[]>,
  item: Item,
): Promise<Answer> {
  const answered = async (items: Item[]) => ({ items, answers: await read(items) });
  const { items, answers } = await readTogether(db, key, answered, item);
  return answers[items.indexOf(item)] as Answer;
}
