import { holdSeconds } from '@/lib/services/tools/hold-seconds';
import type { Caller } from './caller';

/** Clients commonly give up after 60 s. */
const TARGET_SECONDS = 45;

/**
 * How long one request may wait, in seconds. A short hold is about people: were it to cut short the wait for a
 * target, a read would never be seen to finish. A client lowers both with `Prefer: wait=SECONDS` (RFC 7240).
 */
export async function patienceOf({ gate, agent, headers }: Caller) {
  const started = performance.now();
  const preferred = Number(/\bwait=(\d+)/i.exec(headers.get('prefer') ?? '')?.[1] ?? Infinity);
  const hold = await holdSeconds(gate, agent);
  const inAll = Math.min(Math.max(hold, TARGET_SECONDS), preferred);
  return {
    forPerson: Math.min(hold, preferred),
    leftForTarget: () => Math.max(0, inAll - (performance.now() - started) / 1000),
  };
}
