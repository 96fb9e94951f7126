import type { Call } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { isInherited } from '@/lib/domain/run/fork';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerCall } from './answer';

export async function getCall(
  gate: Gate,
  agent: Agent,
  runId: string,
  step: string,
  wait: Wait,
): Promise<Call> {
  const seen = await transact(gate, runRef(agent, runId), { kind: 'look', agent, step_id: stepId(step) });
  if (!isInherited(seen.draft.step(step), 'call')) seen.draft.call(step);
  return answerCall(gate, (await awaitStep(gate, agent, seen, wait)).draft, step);
}
