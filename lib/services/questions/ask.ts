import type { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { AskQuestion, type Question } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { answerWithQuestion } from './present';

export function askCommand(agent: Agent, asked: z.output<typeof AskQuestion>) {
  const { step_id, question, choices, free_text, timeout_minutes } = asked;
  return {
    kind: 'ask_question',
    agent,
    step_id,
    question: { question, choices, free_text: !choices || free_text === true },
    timeout_ms: timeout_minutes * 60_000,
  } as const;
}

export async function askQuestion(
  gate: Gate,
  agent: Agent,
  runId: string,
  input: unknown,
  wait: Wait,
): Promise<Question> {
  const asked = await transact(gate, runRef(agent, runId), askCommand(agent, parseInput(AskQuestion, input)));
  return answerWithQuestion(gate, agent.tenantId, await awaitStep(gate, agent, asked, wait));
}
