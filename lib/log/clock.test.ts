import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Clock } from './clock';

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: 1_000_000 }));
afterEach(() => void vi.useRealTimers());

/** A read of a database whose clock is `aheadMs` ahead, with these delays on the way there and back. */
const read = (aheadMs: number, thereMs: number, backMs: number) => async () => {
  vi.setSystemTime(Date.now() + thereMs);
  const databaseMs = Date.now() + aheadMs;
  vi.setSystemTime(Date.now() + backMs);
  return { databaseMs };
};

test.each([5_000, -5_000])(
  'it follows a database that is %i ms ahead, to within a round trip',
  async (ms) => {
    const clock = new Clock();
    await clock.sync(read(ms, 1, 1));
    expect(Math.abs(clock.now() - Date.now() - ms)).toBeLessThanOrEqual(2);
  },
);

test.each([
  ['before it saw the answer', 0, 15_000],
  ['before its question left', 15_000, 0],
])('a node that was paused %s keeps the right time', async (_, thereMs, backMs) => {
  const clock = new Clock();
  await clock.sync(read(5_000, 0, 0));
  await clock.sync(read(5_000, thereMs, backMs));
  expect(clock.now()).toBe(Date.now() + 5_000);
});
