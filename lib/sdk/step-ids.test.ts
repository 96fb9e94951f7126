import fc from 'fast-check';
import { expect, test } from 'vitest';
import { id } from '@/lib/core/wire';
import { StepIds } from './step-ids';

const next = (ids: StepIds, name: string, input: object) => ids.within(name, input, async (made) => made);

test('the format of an id stays as runs in flight know it', async () => {
  expect(await next(new StepIds(), 'refund', { order: 7 })).toBe('refund:f6f6a4f0065db70c:1');
});

test('an id depends on neither the order of other steps nor the order of keys', async () => {
  const [one, other] = [new StepIds(), new StepIds()];
  const first = [await next(one, 'a', { x: 1, y: 2 }), await next(one, 'a', { x: 2 })];
  const second = [await next(other, 'a', { x: 2 }), await next(other, 'a', { y: 2, x: 1 })];
  expect(second.toReversed()).toEqual(first);
});

test('identical steps are counted, in parallel too', async () => {
  const ids = new StepIds();
  const made = await Promise.all([1, 2, 3].map(() => next(ids, 'a', {})));
  expect(made.map((each) => each.split(':')[2])).toEqual(['1', '2', '3']);
});

test('a step that got no answer gives its id to the next identical one', async () => {
  const ids = new StepIds();
  const lost = await ids.within('a', {}, (made) => Promise.reject(made)).catch((made) => made);
  expect(await next(ids, 'a', {})).toBe(lost);
  expect(await next(ids, 'a', {})).not.toBe(lost);
});

test('any name that a model invents gives an id that the gate accepts', async () => {
  const names = fc.string({ unit: fc.constantFrom(...'_-.: /a9仓'), maxLength: 300, size: 'max' });
  await fc.assert(
    fc.asyncProperty(names, async (name) => id.safeParse(await next(new StepIds(), name, {})).success),
    { seed: 1 },
  );
});
