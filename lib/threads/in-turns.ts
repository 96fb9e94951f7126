import { setImmediate } from 'node:timers/promises';

/** A call takes several turns of the event loop, and may wait this long for each. */
const TURN_MS = 4;

/** Takes pure work to its end, and lets other requests in where it pauses. */
export async function inTurns<Value>(work: Generator<void, Value>): Promise<Value> {
  for (let began = performance.now(); ;) {
    const next = work.next();
    if (next.done) return next.value;
    if (performance.now() - began < TURN_MS) continue;
    await setImmediate();
    began = performance.now();
  }
}
