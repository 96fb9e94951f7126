import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * One read for all who ask under one key within a turn of the event loop. It begins after each of them has asked,
 * so its answer is as fresh as one of their own would be.
 */
export class Gathered<Item, Answer> {
  private readonly waiting = new Map<string, { items: Item[]; answer: Promise<Answer> }>();

  /** `read` is that of the first to ask, and gets the items of them all. */
  ask(key: string, item: Item, read: (items: Item[]) => Promise<Answer>): Promise<Answer> {
    let group = this.waiting.get(key);
    if (!group) {
      const items: Item[] = [];
      const answer = nextTurn().then(() => {
        this.waiting.delete(key);
        return read(items);
      });
      this.waiting.set(key, (group = { items, answer }));
    }
    group.items.push(item);
    return group.answer;
  }
}
