import { afterEach, expect, test, vi } from 'vitest';
import { PressGuard } from './press-guard';

afterEach(() => vi.useRealTimers());

test('a press is turned away while another is at work, and when it repeats what has just succeeded', async () => {
  vi.useFakeTimers();
  const [guard, sent] = [new PressGuard(), []];
  const press = (input) => guard.admit(input, async () => sent.push(input));
  await Promise.all([press('approve'), press('approve'), press('reject')]);
  await press('approve');
  expect(sent).toEqual(['approve']);
  await press('reject');
  vi.runAllTimers();
  await press('reject');
  expect(sent).toEqual(['approve', 'reject', 'reject']);
});

test('a form with other entries is a new press, and a failure may be tried again at once', async () => {
  const [guard, work] = [new PressGuard(), vi.fn().mockRejectedValueOnce(new Error('lost'))];
  for (const name of ['a', 'a', 'a', 'b']) {
    const form = new FormData();
    form.set('name', name);
    await guard.admit(form, work);
  }
  expect(work).toHaveBeenCalledTimes(3);
});
