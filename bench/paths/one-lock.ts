import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, figure, printTable, type Row } from '../report';
import { millisecondsOf } from '../stats';
import { type Payload, payload } from '../workload';
import type { httpCaller } from './callers';
import { LOCKED_MS, type startTarget } from './target';

const CALLERS = 300;
/** Each has a connection of its own, so only a gap gives them an order of arrival. */
const APART_MS = 5;
const WITHIN_SECONDS = 12;

export async function oneLock(
  caller: ReturnType<typeof httpCaller>,
  target: Awaited<ReturnType<typeof startTarget>>,
): Promise<Row[]> {
  const runs = await Promise.all(Array.from({ length: CALLERS }, () => caller.openRun()));
  const ms = await millisecondsOf(async () => {
    const calls = [];
    for (const [n, run] of runs.entries()) {
      calls.push(run.call('locked', payload(n)));
      await sleep(APART_MS);
    }
    for (const call of await Promise.all(calls)) assert.equal(call.status, 'succeeded', call.reason);
  });
  assert.equal(target.locked.most, 1, 'Two calls held the lock at once.');

  const order = target.served.map((body) => (JSON.parse(body) as Payload).amount);
  const overtaken = order.flatMap((n, at) => order.slice(at).filter((later) => later < n)).length;
  const percent = (100 * overtaken) / ((CALLERS * (CALLERS - 1)) / 2);
  const name = `${CALLERS} callers on one lock, ${LOCKED_MS} ms each`;
  printTable(['', 'Seconds', 'Pairs out of order, %'], [[name, figure(ms / 1000), figure(percent)]]);
  return [
    atMost(`${name}: seconds`, ms / 1000, WITHIN_SECONDS),
    atMost(`${name}: pairs out of order`, overtaken, 0),
  ];
}
