import { parseInput } from '@/lib/core/parse-input';
import { type Call, ReportOutcome } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerCall } from './answer';

export async function reportOutcome(
  gate: Gate,
  agent: Agent,
  runId: string,
  step: string,
  input: unknown,
): Promise<Call> {
  const { claim_id, status, result, result_cut } = parseInput(ReportOutcome, input);
  const outcome = {
    status,
    resultJson: JSON.stringify(result),
    cut: result_cut,
    code: status === 'failed' ? ('target_error' as const) : undefined,
  };
  const command = {
    kind: 'report_outcome',
    agent,
    step_id: stepId(step),
    lease_id: claim_id,
    outcome,
  } as const;
  return answerCall(gate, (await transact(gate, runRef(agent, runId), command)).draft, step);
}
