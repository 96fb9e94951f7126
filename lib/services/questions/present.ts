import { GateError } from '@/lib/core/errors';
import type { Question } from '@/lib/core/wire';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import type { QuestionStep } from '@/lib/domain/run/state';
import { type Blobs, readRunBlobs } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import type { Transacted } from '@/lib/runtime/transact';

export function presentQuestion(run_id: string, step: QuestionStep, blobs: Blobs): Question {
  const { step_id, status, expires_at, answered_by } = step;
  const asked = blobs.get<QuestionBlob>(step.question_digest) ?? { question: '', free_text: false };
  return {
    run_id,
    step_id,
    status,
    ...asked,
    expires_at,
    answer: blobs.get<string>(step.answer_digest),
    answered_by,
  };
}

export function questionOf({ draft, stepId = '' }: Transacted): QuestionStep {
  const step = draft.step(stepId);
  if (step?.kind !== 'question')
    throw new GateError('step_not_found', `The run has no question "${stepId}".`);
  return step;
}

export async function answerWithQuestion(gate: Gate, tenantId: string, seen: Transacted): Promise<Question> {
  const step = questionOf(seen);
  const { runId } = seen.draft;
  const blobs = await readRunBlobs(gate.db, { tenantId, runId }, [step.question_digest, step.answer_digest]);
  return presentQuestion(runId, step, blobs);
}
