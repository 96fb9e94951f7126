import { setTimeout as sleep } from 'node:timers/promises';

export interface Batch {
  partition: number;
  offset: number;
  size: number;
}

const WRITE_MS = 100;
const REFUSAL_MS = 20;
/** Turning a request away is work too: each refusal in the last second slows a write by this share. */
const SLOWING = 0.1;
const REMEMBERED_BATCHES = 10_000;

/** A store that takes so many writes at once, refuses the rest, and gets slower the more it has to refuse. */
export class Sink {
  limit = 64;
  /** Records that it has stored a second time. */
  duplicates = 0;
  private writing = 0;
  private stalledUntil = 0;
  private refusals: number[] = [];
  private readonly stored = new Set<string>();

  /** As when it is moved to a smaller machine: it stops for a moment, and comes back with less room. */
  shrink(limit: number): void {
    this.limit = limit;
    this.stalledUntil = performance.now() + 800;
  }

  async write({ partition, offset, size }: Batch): Promise<'stored' | 'throttled'> {
    const now = performance.now();
    this.refusals = this.refusals.filter((at) => at > now - 1000);
    if (this.writing >= this.limit) {
      this.refusals.push(now);
      return sleep(REFUSAL_MS, 'throttled');
    }
    this.writing += 1;
    await sleep(Math.max(0, this.stalledUntil - now) + WRITE_MS * (1 + SLOWING * this.refusals.length));
    this.writing -= 1;

    const key = `${partition} ${offset}`;
    if (this.stored.has(key)) this.duplicates += size;
    this.stored.add(key);
    if (this.stored.size > REMEMBERED_BATCHES) this.stored.delete(this.stored.values().next().value ?? '');
    return 'stored';
  }
}
