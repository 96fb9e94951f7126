import type { Try } from './client';
import type { Spell } from './strike';

export interface Refusals {
  /** How long each 503 took, from the request or the start of the outage, whichever was later. Ascending. */
  waitsMs: number[];
  /** Requests that were made and given up within one outage, or that were answered with something else. */
  others: number;
}

/** What agents got while the database was down. */
export function refusalsDuring(spells: Spell[], tries: Try[]): Refusals {
  const waitsMs: number[] = [];
  let others = 0;
  for (const { fromMs, toMs } of spells) {
    for (const { startedMs, endedMs, status } of tries) {
      if (startedMs >= toMs || endedMs < fromMs) continue;
      if (status === 503) waitsMs.push(endedMs - Math.max(startedMs, fromMs));
      else if (startedMs > fromMs && endedMs < toMs) others += 1;
    }
  }
  return { waitsMs: waitsMs.sort((a, b) => a - b), others };
}
