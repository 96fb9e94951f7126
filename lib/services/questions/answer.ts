import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { type Question, text } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerWithQuestion } from './present';

export const AnswerQuestion = z.strictObject({ answer: text.min(1) });

export async function answerQuestion(
  gate: Gate,
  who: Staff,
  runId: string,
  step: string,
  input: unknown,
): Promise<Question> {
  const person = authorisePerson(who, 'decide');
  const command = {
    kind: 'answer_question',
    person,
    step_id: stepId(step),
    ...parseInput(AnswerQuestion, input),
  } as const;
  return answerWithQuestion(gate, who.tenantId, await transact(gate, runRef(who, runId), command));
}
