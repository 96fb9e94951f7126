import { LRUCache } from 'lru-cache';

/** Allows so many attempts a name in a window that starts with the first. */
export class Throttle {
  private readonly windows = new LRUCache<string, { attempts: number; endsMs: number }>({ max: 50_000 });

  constructor(private readonly limit: { attempts: number; windowMs: number }) {}

  /** An attempt counts before it is tried, so that parallel guesses gain nothing. */
  admit(name: string, nowMs: number): boolean {
    const open = this.windows.get(name);
    const window = open && open.endsMs > nowMs ? open : { attempts: 0, endsMs: nowMs + this.limit.windowMs };
    window.attempts += 1;
    this.windows.set(name, window);
    return window.attempts <= this.limit.attempts;
  }

  forget(name: string): void {
    this.windows.delete(name);
  }
}
