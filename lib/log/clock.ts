const FRESH_MS = 5_000;

/** The database's time, so that every node agrees on a deadline. */
export class Clock {
  private driftMs = 0;
  private shiftMs = 0;
  private syncedAt = -Infinity;

  now(): number {
    return Date.now() + this.driftMs + this.shiftMs;
  }

  get isFresh(): boolean {
    return performance.now() - this.syncedAt < FRESH_MS;
  }

  /**
   * Makes a read that holds `clock_timestamp()`. That was taken at some moment between the asking and the answer, so
   * the drift moves only as far as it must: a node that was paused before it saw the answer does not turn its clock back.
   */
  async sync<Read extends { databaseMs: number }>(read: () => Promise<Read>): Promise<Read> {
    const askedMs = Date.now();
    const answer = await read();
    const [least, most] = [answer.databaseMs - Date.now(), answer.databaseMs - askedMs];
    this.driftMs = Math.min(Math.max(this.driftMs, least), most);
    this.syncedAt = performance.now();
    return answer;
  }

  /** Sets this node's time apart from the database's, to pass a deadline without waiting for it. */
  shift(byMs: number): void {
    this.shiftMs += byMs;
  }

  onDatabase(ms: number): Date {
    return new Date(ms - this.shiftMs);
  }
}
