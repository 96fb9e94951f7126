import { Readable } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { paced, pacedText } from './paced';

it('text comes whole, wherever its characters were cut', async () => {
  const text = '账单 🧾\n'.repeat(2_000);
  const bytes = Buffer.from(text);
  const pieces = await Readable.from(
    pacedText(Readable.from([bytes.subarray(0, 1), bytes.subarray(1)])),
  ).toArray();
  expect(pieces.length).toBeGreaterThan(3);
  expect(pieces.join('')).toBe(text);
});

it.each([
  [0, false],
  [5, true],
])('with a reader that takes %i ms a piece, others get in between the pieces: %s', async (ms, getIn) => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const pieces = paced(Readable.from([Buffer.alloc(10_000)]));
  await pieces.next();
  let gotIn = false;
  setImmediate(() => (gotIn = true));
  now += ms;
  await pieces.next();
  expect(gotIn).toBe(getIn);
});
