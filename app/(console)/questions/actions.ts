'use server';

import { answerQuestion } from '@/lib/services/questions/answer';
import { act } from '@/lib/web/act';

export async function answerQuestionAction(runId: string, stepId: string, input: unknown) {
  return act((gate, person) => answerQuestion(gate, person, runId, stepId, input));
}
