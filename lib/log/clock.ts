const FRESH_MS = 5_000;

/** The database's time, so that every node agrees on a deadline. */
export class Clock {
  private driftMs = 0;
  private shiftMs = 0;
  private syncedAt = -Infinity;

  now(): number {
    return Date.now() + this.driftMs + this.shiftMs;
  }

  /** Called with `clock_timestamp()` whenever a run is read. */
  sync(databaseMs: number): void {
    this.driftMs = databaseMs - Date.now();
    this.syncedAt = performance.now();
  }

  get isFresh(): boolean {
    return performance.now() - this.syncedAt < FRESH_MS;
  }

  /** Sets this node's time apart from the database's, to pass a deadline without waiting for it. */
  shift(byMs: number): void {
    this.shiftMs += byMs;
  }

  onDatabase(ms: number): Date {
    return new Date(ms - this.shiftMs);
  }
}
