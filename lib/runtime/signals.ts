import type { Logger } from 'pino';
import type { Database } from '@/lib/db/database';
import { Draft } from '@/lib/domain/run/draft';
import { runStream, type StepState } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import { runKey } from './run-cache';

const POLL_MS = 1_000;

interface Watcher {
  seq: number;
  /** With no step, any event of the run wakes it. */
  step?: StepState;
  wake(committed?: Draft): void;
}

/**
 * Wakes those who wait on a run. They hold no connection. A node's own appends and other nodes' notices are
 * hints; one slow poll of the watched heads, shared by all who wait, is the truth.
 */
export class Signals {
  private readonly watched = new Map<string, { ref: RunRef; watchers: Set<Watcher> }>();
  private readonly timer = setInterval(() => void this.poll(), POLL_MS).unref();
  private polling = false;
  closed = false;
  /** Set on the staff thread, since agents wait on the other. */
  tellsOfEveryAppend = false;

  constructor(
    private readonly db: Database,
    private readonly logger: Logger,
  ) {
    db.onNotify((message) => {
      const [tenantId = '', runId = '', seq] = message.split(' ');
      this.moved({ tenantId, runId }, Number(seq));
    });
  }

  /** Resolves when the run may have moved past event `seq`, or when the time is up. If this node has just
   * changed the step, it resolves to that decision. */
  wait(
    ref: RunRef,
    after: Omit<Watcher, 'wake'>,
    ms: number,
    signal?: AbortSignal,
  ): Promise<Draft | undefined> {
    if (this.closed || signal?.aborted) return Promise.resolve(undefined);
    const key = runKey(ref);
    const entry = this.watched.get(key) ?? { ref, watchers: new Set() };
    this.watched.set(key, entry);
    return new Promise((resolve) => {
      const wake = (committed?: Draft) => {
        clearTimeout(timeout);
        signal?.removeEventListener('abort', giveUp);
        entry.watchers.delete(watcher);
        if (entry.watchers.size === 0) this.watched.delete(key);
        resolve(committed);
      };
      const giveUp = () => wake();
      const watcher = { wake, ...after };
      const timeout = setTimeout(giveUp, ms);
      signal?.addEventListener('abort', giveUp);
      entry.watchers.add(watcher);
    });
  }

  /** This node has appended `committed` after event `fromSeq`. `known` are some steps as that left them. */
  appended(ref: RunRef, fromSeq: number, committed: Draft, known: Map<string, StepState>): void {
    if (this.tellsOfEveryAppend) this.tellOtherNodes(ref, committed.run.seq);
    const watchers = this.watched.get(runKey(ref))?.watchers;
    if (!watchers) return;
    const { seq } = committed.run;
    const changed = new Set(committed.events.map((event) => event.step_id));
    for (const watcher of watchers) {
      if (watcher.seq >= seq) continue;
      const { step } = watcher;
      if (step && changed.has(step.step_id)) watcher.wake(committed);
      else if (step && (watcher.seq === fromSeq || known.get(step.step_id) === step)) watcher.seq = seq;
      else watcher.wake();
    }
  }

  tellOtherNodes({ tenantId, runId }: RunRef, seq: number): void {
    this.db.notify(`${tenantId} ${runId} ${seq}`);
  }

  close(): void {
    this.closed = true;
    clearInterval(this.timer);
    for (const { ref } of this.watched.values()) this.moved(ref, Infinity);
  }

  private moved(ref: RunRef, seq: number): void {
    for (const watcher of this.watched.get(runKey(ref))?.watchers ?? [])
      if (watcher.seq < seq) watcher.wake();
  }

  private async poll(): Promise<void> {
    if (this.polling || this.watched.size === 0) return;
    this.polling = true;
    const refs = [...this.watched.values()].map(({ ref }) => ref);
    try {
      const { rows } = await this.db.pool.query<{ seq: number }>(
        `SELECT (SELECT seq FROM streams s WHERE s.tenant_id = w.tenant_id AND s.stream_id = w.stream_id) AS seq
         FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS w (tenant_id, stream_id, n) ORDER BY n`,
        [refs.map((ref) => ref.tenantId), refs.map((ref) => runStream(ref.runId))],
      );
      refs.forEach((ref, position) => this.moved(ref, rows[position]?.seq ?? 0));
    } catch (error) {
      this.logger.warn({ err: error }, 'could not poll the runs that agents wait on');
    } finally {
      this.polling = false;
    }
  }
}
