import { LRUCache } from 'lru-cache';

/** A total serves for this long, or for this many times as long as it took to read. */
const LEAST_MS = 1_000;
const READ_FACTOR = 20;

/**
 * A limit's bucket as it was read, and all that has been charged to it since. What has left the window or has failed
 * meanwhile is still in it, so it is never too low: it can show that a call fits, and never that one does not.
 */
export class RunningTotal {
  private added = 0;
  /** The amounts that this node is committing. */
  private pending = 0;
  /** How many of this node's decisions rest on it now. */
  users = 0;
  private readonly until: number;

  constructor(
    /** By the length of the window. */
    private readonly read: Map<number, number>,
    private turn: number,
    private readonly asOf: { authorityVersion: number; now: number; tookMs: number },
  ) {
    const lasts = Math.max(LEAST_MS, asOf.tookMs * READ_FACTOR);
    this.until = asOf.now + Math.min(lasts, Math.min(...read.keys()) / READ_FACTOR);
  }

  /** An erasure takes charges out of the table, and raises the authority version. */
  servesAt(authorityVersion: number, now: number): boolean {
    return authorityVersion === this.asOf.authorityVersion && now >= this.asOf.now && now < this.until;
  }

  get reading() {
    const { read, turn, added, pending } = this;
    return {
      turn,
      pending,
      usedIn: (windowMs: number) => (read.get(windowMs) ?? Infinity) + added,
      /** Counts a charge that is made on this reading, until the store has answered. */
      charge: (amount: number) => {
        this.pending += amount;
        let counted = amount;
        const end = () => {
          this.pending = Math.max(0, this.pending - counted);
          counted = 0;
        };
        const hear = (last: number, since: number) => {
          end();
          if (last > this.turn) [this.turn, this.added] = [last, added + since];
        };
        return { hear, end };
      },
    };
  }
}

export class RunningTotals {
  private readonly totals = new LRUCache<string, { total: RunningTotal; round: number }>({ max: 10_000 });
  private readonly rounds = new Map<string, number>();

  get(tenantId: string, bucket: string): RunningTotal | undefined {
    const kept = this.totals.get(`${tenantId} ${bucket}`);
    return kept?.round === (this.rounds.get(tenantId) ?? 0) ? kept.total : undefined;
  }

  set(tenantId: string, bucket: string, total: RunningTotal): void {
    this.totals.set(`${tenantId} ${bucket}`, { total, round: this.rounds.get(tenantId) ?? 0 });
  }

  /** A call has given its amount back, and the next one should be told so. */
  forget(tenantId: string): void {
    this.rounds.set(tenantId, (this.rounds.get(tenantId) ?? 0) + 1);
  }
}
