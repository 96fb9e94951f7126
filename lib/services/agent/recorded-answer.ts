import { isGateError } from '@/lib/core/errors';
import { sha256 } from '@/lib/core/hash';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { AddRecord, type Recorded } from '@/lib/core/wire-records';
import { isFinalRefusal, isModelAnswer, type ModelAnswer } from '@/lib/domain/models/answer';
import type { ModelSubject } from '@/lib/domain/models/request';
import type { SentAs } from '@/lib/domain/models/sent-as';
import type { Agent } from '@/lib/domain/permissions';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import type { Answered } from './ask-provider';
import { findRecord } from './records';

/** Later attempts at a named step are still made and recorded, but cannot be found again. */
const NAMED_ATTEMPTS = 20;

interface Place {
  run_id: string;
  step_id: string;
  /** The step as the agent named it. */
  named?: string;
}

/** The answer that the run already has for a request, or else the step to record the provider's under. */
type Found = Place | { run_id: string; answer: ModelAnswer };

/** A failure that may pass is no answer, and neither is the start of one. */
function answerIn({ status, output }: Recorded): ModelAnswer | undefined {
  if (!isModelAnswer(output) || output.cut) return undefined;
  return status === 'succeeded' || isFinalRefusal(output.status) ? output : undefined;
}

export async function findAnswer(
  gate: Gate,
  agent: Agent,
  ref: RunRef,
  subject: ModelSubject,
  named: string | undefined,
): Promise<Found> {
  const run_id = ref.runId;
  for (let attempt = 1; ; attempt++) {
    const step_id =
      named === undefined || attempt > NAMED_ATTEMPTS ? newId(subject.type) : attemptId(named, attempt);
    const recorded = await findRecord(gate, agent, run_id, { ...subject, step_id });
    if (recorded.status === 'absent') return { run_id, step_id, named };
    const answer = answerIn(recorded);
    if (answer) return { run_id, answer };
  }
}

export async function keepAnswer(
  gate: Gate,
  agent: Agent,
  { run_id, step_id, named }: Place,
  subject: ModelSubject,
  { sent_as, ...result }: Answered & { sent_as?: SentAs },
): Promise<void> {
  const ref = runRef(agent, run_id);
  /** False if the step holds an earlier record, which stands. */
  async function keepAs(id: string): Promise<boolean> {
    const record = parseInput(AddRecord, { ...subject, ...result, step_id: id });
    const { draft } = await transact(gate, ref, { kind: 'add_record', agent, ...record, sent_as });
    return draft.events.some((event) => event.event_type === 'step_recorded' && event.step_id === id);
  }
  try {
    if (await keepAs(step_id)) return;
  } catch (error) {
    if (isGateError(error) && error.code === 'step_conflict') await keepAs(newId(subject.type));
    throw error;
  }
  // Another request has taken the step, or the run went on from its failure. What was spent still has to count.
  if (result.failed && !result.input_tokens && !result.output_tokens) return;
  const next = !result.failed && (await findAnswer(gate, agent, ref, subject, named));
  if (!(next && 'step_id' in next && (await keepAs(next.step_id)))) await keepAs(newId(subject.type));
}

const attemptId = (named: string, attempt: number) =>
  attempt === 1 ? named : `${named.slice(0, 100)}:${sha256(named).slice(0, 8)}:try${attempt}`;
