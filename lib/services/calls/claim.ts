import { merge } from '@/lib/core/merge';
import { parseInput } from '@/lib/core/parse-input';
import { type Call, ClaimCall } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Draft } from '@/lib/domain/run/draft';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/ref';
import { answerCall } from './answer';

export async function claimCall(
  gate: Gate,
  agent: Agent,
  runId: string,
  step: string,
  input: unknown,
): Promise<Call> {
  const claim = parseInput(ClaimCall, input);
  const { draft } = await transact(gate, runRef(agent, runId), {
    kind: 'claim',
    agent,
    step_id: stepId(step),
    ...claim,
  });
  return merge(await answerCall(gate, draft, step), { claimed: holdsClaim(draft, step, claim.claim_id) });
}

export function holdsClaim(draft: Draft, step: string, claimId: string | undefined): boolean {
  const { status, executor, dispatch } = draft.latest(step);
  return status === 'executing' && executor === 'agent' && dispatch?.lease_id === claimId;
}
