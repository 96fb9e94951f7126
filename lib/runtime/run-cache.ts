import { LRUCache } from 'lru-cache';
import type { RunState, StepState } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';

const CACHED_RUNS = 10_000;

/** A run as this node last wrote it. */
export interface CachedRun {
  run: RunState;
  head: string;
  salt: string;
  /** Some of its open steps. */
  steps: Map<string, StepState>;
}

export function runKey({ tenantId, runId }: RunRef): string {
  return `${tenantId} ${runId}`;
}

/** Saves a read before an append, and keeps this node's commands on one run from racing each other. Neither is needed for safety. */
export class RunCache {
  private readonly heads = new LRUCache<string, CachedRun>({ max: CACHED_RUNS });
  private readonly turns = new Map<string, Promise<unknown>>();

  get(ref: RunRef): CachedRun | undefined {
    return this.heads.get(runKey(ref));
  }

  set(ref: RunRef, cached: CachedRun): void {
    this.heads.set(runKey(ref), cached);
  }

  inTurn<Value>(ref: RunRef, work: () => Promise<Value>): Promise<Value> {
    const key = runKey(ref);
    const result = this.turns.get(key)?.then(work) ?? work();
    const release = () => void (this.turns.get(key) === done && this.turns.delete(key));
    const done = result.then(release, release);
    this.turns.set(key, done);
    return result;
  }
}
