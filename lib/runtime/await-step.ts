import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { Agent } from '@/lib/domain/permissions';
import { earliest } from '@/lib/domain/run/deadlines';
import { openQuestionOf, type StepState } from '@/lib/domain/run/state';
import type { Progress } from '@/lib/executors/job';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from './gate';
import { runKey } from './run-cache';
import { transact, type Transacted } from './transact';

export interface Wait {
  seconds: number;
  signal?: AbortSignal;
  /** The agent is to be handed an approver's question. A `hook` has to turn the call back for that. */
  questions?: boolean | 'hook';
  onProgress?(progress: Progress): void;
}

/** Whether the step will move on without the agent's doing anything. */
function isUnderWay(step: StepState): boolean {
  if (step.status === 'approved') return !runByAgent(step.executor);
  return step.status === 'pending' || step.status === 'executing';
}

/** The step that `stepId` answers for. */
function answering({ draft }: Pick<Transacted, 'draft'>, stepId: string): StepState {
  const step = draft.step(stepId);
  return step && step.kind !== 'call' ? step : draft.latest(stepId);
}

/** Holds while the step is under way, for at most `wait`. Each look checks the key and the deadlines again. */
export async function awaitStep(
  gate: Gate,
  agent: Agent,
  first: Transacted,
  wait: Wait,
): Promise<Transacted> {
  const ref: RunRef = { tenantId: agent.tenantId, runId: first.draft.runId };
  const step_id = first.stepId as string;
  const until = Date.now() + wait.seconds * 1000;
  let seen = first;
  const stopListening =
    wait.onProgress &&
    gate.notices.listen('progress', runKey(ref), ({ step_id: of, ...progress }) => {
      if (of === answering(seen, step_id).step_id) wait.onProgress?.(progress);
    });
  try {
    for (;;) {
      const step = answering(seen, step_id);
      const leftMs = until - Date.now();
      const question = wait.questions && !wait.signal?.aborted && openQuestionOf(step);
      if (question && !question.delivered_at) {
        const turned_back = wait.questions === 'hook' || undefined;
        return await transact(gate, ref, { kind: 'take_question', agent, step_id, turned_back });
      }
      if (!isUnderWay(step) || leftMs <= 0 || wait.signal?.aborted || gate.signals.closed) return seen;

      const { run } = seen.draft;
      const deadlineMs = Date.parse(earliest(run)?.deadline ?? '') - gate.clock.now();
      const waitMs = deadlineMs < leftMs ? Math.max(deadlineMs, 1) : leftMs;
      const draft = await gate.signals.wait(ref, { seq: run.seq, step }, waitMs, wait.signal);
      // A decision that has just committed was checked against today's keys and deadlines, and is as good as a look.
      const current = draft && step_id === step.step_id && draft.facts.authority.keys.has(agent.keyId);
      seen = current
        ? { draft, stepId: step_id }
        : await transact(gate, ref, { kind: 'look', agent, step_id });
    }
  } finally {
    stopListening?.();
  }
}
