import { merge } from '@/lib/core/merge';
import { parseInput } from '@/lib/core/parse-input';
import { type Call, ClaimCall, ReportOutcome } from '@/lib/core/wire';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { Draft } from '@/lib/domain/run/draft';
import type { Wait } from '@/lib/runtime/await-step';
import { claimInTurn } from '@/lib/runtime/claim-in-turn';
import { transact } from '@/lib/runtime/transact';
import { runRef, stepId } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { answerCall } from './answer-call';

/** While another call holds the lock, it waits for its turn. */
export const claimCall = service(
  'agent',
  async (gate, agent, runId: string, step: string, input: unknown, wait?: Wait): Promise<Call> => {
    const claim = parseInput(ClaimCall, input);
    const command = { kind: 'claim', agent, step_id: stepId(step), ...claim } as const;
    const { draft } = await claimInTurn(gate, runRef(agent, runId), command, wait ?? { seconds: 0 });
    return merge(await answerCall(gate, draft, step), { claimed: holdsClaim(draft, step, claim.claim_id) });
  },
);

export function holdsClaim(draft: Draft, step: string, claimId: string | undefined): boolean {
  const { status, executor, dispatch } = draft.latest(step);
  return status === 'executing' && runByAgent(executor) && dispatch?.lease_id === claimId;
}

export const reportOutcome = service(
  'agent',
  async (gate, agent, runId: string, step: string, input: unknown): Promise<Call> => {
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
  },
);
