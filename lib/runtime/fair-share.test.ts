import { expect, it, onTestFinished, vi } from 'vitest';
import { FairShare } from './fair-share';

it('a key’s costly judgement is followed by the others’ before its own next', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const [share, order] = [new FairShare(), []];
  const judge = (key, ms) => share.paced(key, () => order.push(key) && (now += ms));

  const costly = [judge('costly', 100), judge('costly', 100)];
  await Promise.all([judge('cheap', 1), judge('cheap', 1)]);
  expect(order).toEqual(['costly', 'cheap', 'cheap']);
  now += 200;
  await Promise.all(costly);
  expect(order).toHaveLength(4);
});

it('tenants take turns at heavy work, however much one has asked for, and a failure passes the turn on', async () => {
  const [share, order] = [new FairShare(), []];
  const work = (name) =>
    share.heavy(name[0], async () => {
      order.push(name);
      if (name === 'b1') throw new Error('It failed.');
    });
  await Promise.allSettled(['a1', 'a2', 'a3', 'b1', 'b2', 'c1'].map(work));
  expect(order).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
});

it('long work lets others go first at a pause, once its turn is over', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const [share, order] = [new FairShare(), []];
  const long = share.heavy('a', async (pause) => {
    for (const page of [1, 2, 3]) {
      order.push(page);
      now += 150;
      await pause();
    }
  });
  await Promise.all([long, share.heavy('a', async () => order.push('short'))]);
  expect(order).toEqual([1, 2, 'short', 3]);
});
