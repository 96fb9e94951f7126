import type { Question } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { isInherited } from '@/lib/domain/run/fork';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerWithQuestion, questionOf } from './present';

export async function getQuestion(
  gate: Gate,
  agent: Agent,
  runId: string,
  step: string,
  wait: Wait,
): Promise<Question> {
  const seen = await transact(gate, runRef(agent, runId), { kind: 'look', agent, step_id: stepId(step) });
  if (!isInherited(seen.draft.step(step), 'question')) questionOf(seen);
  return answerWithQuestion(gate, agent.tenantId, await awaitStep(gate, agent, seen, wait));
}
