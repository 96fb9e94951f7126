import type { Command } from '@/lib/domain/run/decide';
import type { RunRef } from '@/lib/log/read';
import type { Wait } from './await-step';
import type { Gate } from './gate';
import { LOOK_AGAIN_MS } from './lock-line';
import { runKey } from './run-cache';
import { transact, type Transacted } from './transact';

/** Claims a call. If it has to wait for a lock, it claims again when its turn comes, for at most `wait`. */
export async function claimInTurn(
  gate: Gate,
  ref: RunRef,
  claim: Extract<Command, { kind: 'claim' }>,
  { seconds, signal }: Wait,
): Promise<Transacted> {
  if (seconds <= 0) return transact(gate, ref, claim);
  const until = Date.now() + seconds * 1000;
  let stepId = claim.step_id;
  let called = new AbortController();
  const stopListening = gate.notices.listen('lock_free', runKey(ref), ({ step_id }) => {
    if (step_id === stepId) called.abort();
  });
  const giveUp = () => called.abort();
  signal?.addEventListener('abort', giveUp);
  try {
    for (;;) {
      const claimed = await transact(gate, ref, claim);
      const { run, awaitedLocks } = claimed.draft;
      const step = claimed.draft.latest(claim.step_id);
      stepId = step.step_id;
      const leftMs = until - Date.now();
      if (!awaitedLocks.has(stepId) || leftMs <= 0) return claimed;
      await gate.signals.wait(ref, { seq: run.seq, step }, Math.min(leftMs, LOOK_AGAIN_MS), called.signal);
      // A claim that nobody is there to take would hold the lock until its lease ran out.
      if (signal?.aborted || gate.signals.closed) return claimed;
      called = new AbortController();
    }
  } finally {
    stopListening();
    signal?.removeEventListener('abort', giveUp);
  }
}
