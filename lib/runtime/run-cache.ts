import { LRUCache } from 'lru-cache';
import type { Authority } from '@/lib/domain/run/authority';
import { Draft } from '@/lib/domain/run/draft';
import { tracksDelivery } from '@/lib/domain/run/merge';
import { OPEN_STATUSES, type RunState, type StepState } from '@/lib/domain/run/state';
import type { Append } from '@/lib/log/append';
import type { RunRef } from '@/lib/log/read';
import { type RecentCalls, withNewCalls } from './recent-calls';

/** Runs and their open steps, together. */
const CACHED_ITEMS = 10_000;
const BLOB_CHARS = 4_000;
/** An MCP client that is still there takes its outcome within this time. */
const HAND_OVER_MS = 5_000;

/** A run as this node last wrote it, or is writing it. */
export interface CachedRun {
  run: RunState;
  head: string;
  salt: string;
  /** Some of its open steps, and those that are about to be handed over. */
  steps: Map<string, StepState>;
  /** Their parameters and cards, by digest, where those are small. */
  cachedBlobs: Map<string, string>;
  /** Only of an implicit run. */
  recent?: RecentCalls;
}

export interface Basis {
  run: RunState | undefined;
  head: string;
  salt: string;
  steps: Map<string, StepState | undefined>;
  /** Some of the open steps' blobs, by digest. */
  cachedBlobs?: Map<string, string>;
  recent?: RecentCalls;
  authority: Authority;
  /** The basis came from this node's cache, and `newStep` is taken not to exist. The append checks both. */
  assumed?: { newStep?: string };
}

function isWanted(step: StepState, { run, facts }: Draft): boolean {
  if (OPEN_STATUSES.includes(step.status)) return true;
  const awaited = run.implicit && step.kind === 'call' && tracksDelivery(step) && !step.delivered_at;
  return !!awaited && Date.parse(step.ended_at ?? '') > facts.now - HAND_OVER_MS;
}

/** What is worth remembering of a decision. */
export function cachedAfter(
  basis: Basis,
  draft: Draft,
  { to, rows }: Pick<Append, 'to' | 'rows'>,
): CachedRun {
  const steps = new Map<string, StepState>();
  const cachedBlobs = new Map<string, string>();
  for (const [id, step] of new Map([...basis.steps, ...draft.view.steps])) {
    if (!step || !isWanted(step, draft)) continue;
    steps.set(id, step);
    if (step.kind !== 'call') continue;
    for (const digest of [step.params_digest, step.approval?.card_digest ?? '']) {
      const text = draft.blobs.get(digest)?.content ?? basis.cachedBlobs?.get(digest);
      if (text && text.length <= BLOB_CHARS) cachedBlobs.set(digest, text);
    }
  }
  const before = basis.recent ?? { afterSeq: basis.run?.seq ?? 0, calls: [] };
  const recent = draft.run.implicit ? withNewCalls(before, draft, rows.steps) : undefined;
  return { run: draft.run, head: to.head, salt: basis.salt, steps, cachedBlobs, recent };
}

export function runKey({ tenantId, runId }: RunRef): string {
  return `${tenantId} ${runId}`;
}

/** Saves a read before an append. Safety does not rest on it. */
export class RunCache {
  private readonly heads = new LRUCache<string, CachedRun>({
    max: CACHED_ITEMS,
    maxSize: CACHED_ITEMS,
    sizeCalculation: ({ steps, recent }) => 1 + steps.size + Math.floor((recent?.calls.length ?? 0) / 10),
  });
  private readonly committing = new Map<string, Promise<unknown>>();

  get(ref: RunRef): CachedRun | undefined {
    return this.heads.get(runKey(ref));
  }

  /** The next command may be decided on `cached` at once. Its own append is made only if this one was. */
  expect(ref: RunRef, cached: CachedRun, appended: Promise<boolean>): void {
    const key = runKey(ref);
    this.heads.set(key, cached);
    const end = (made: boolean) => {
      if (!made) this.heads.delete(key);
      if (this.committing.get(key) === ended) this.committing.delete(key);
    };
    const ended = appended.then(end, () => end(false));
    this.committing.set(key, ended);
  }

  /** Once this resolves, the store has all that this node has decided on the run. */
  committed(ref: RunRef): Promise<unknown> | undefined {
    return this.committing.get(runKey(ref));
  }
}
