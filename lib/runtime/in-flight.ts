import { newId } from '@/lib/core/ids';
import type { Command } from '@/lib/domain/run/decide';
import type { Draft, Send } from '@/lib/domain/run/draft';
import type { QuestionStep } from '@/lib/domain/run/state';
import type { InFlight } from '@/lib/executors/job';
import type { RunRef } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import type { Gate } from './gate';
import { runKey } from './run-cache';

/** Takes a further command on the same run. */
export type Transact = (command: Command) => Promise<{ draft: Draft }>;

/** Of a call's progress in one second, this much is passed on, and only the first to other nodes. */
const REPORTS_A_SECOND = 10;

export function inFlightOf(
  gate: Gate,
  ref: RunRef,
  { step_id, lease_id }: Send,
  transact: Transact,
): InFlight {
  const sender = { step_id, lease_id };
  let second = { endsAt: 0, reports: 0 };
  return {
    keep: (receipt) => transact({ kind: 'keep_receipt', ...sender, receipt }),

    async extend(ms) {
      if (gate.background.closing) throw new Error('The gate is shutting down.');
      return transact({ kind: 'extend_lease', ...sender, ms });
    },

    report(progress) {
      if (Date.now() >= second.endsAt) second = { endsAt: Date.now() + 1000, reports: 0 };
      if (++second.reports <= REPORTS_A_SECOND)
        gate.notices.tell('progress', runKey(ref), { ...progress, step_id }, second.reports === 1);
    },

    async ask(question, timeout_ms, signal) {
      const question_id = newId('question');
      let { draft } = await transact({ kind: 'ask_for_call', ...sender, question_id, question, timeout_ms });
      for (;;) {
        const { status, expires_at, answer_digest } = draft.step(question_id) as QuestionStep;
        if (status !== 'pending')
          return (
            answer_digest && (await readRunBlobs(gate.db, ref, [answer_digest])).get<string>(answer_digest)
          );
        const ms = Math.max(1, Date.parse(expires_at) - gate.clock.now());
        await gate.signals.wait(ref, { seq: draft.run.seq, step: draft.step(question_id) }, ms, signal);
        const withdraw = signal.aborted || gate.signals.closed;
        ({ draft } = await transact({ kind: 'follow_question', ...sender, question_id, withdraw }));
      }
    },
  };
}
