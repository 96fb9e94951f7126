import type { Call } from '@/lib/core/wire';
import type { HookUse } from '@/lib/core/wire-hooks';
import { fitted } from '@/lib/domain/coding/account';
import { stepIdOf } from '@/lib/domain/coding/ids';
import type { Agent } from '@/lib/domain/permissions';
import { turnedBackCall } from '@/lib/domain/run/commands/ask-agent';
import { Draft } from '@/lib/domain/run/draft';
import { type RunState, stepOfUse } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { consult, transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';

/*
 * A coding agent's model does not run while its hook waits. So an approver's question denies that one use of the tool,
 * the request stays open, and the same call made again takes it up.
 */

export const wordsOnQuestion = ({ by, text }: NonNullable<Call['question']>) =>
  `This call has not run, and was not rejected. Before deciding, ${by} asks you: ${JSON.stringify(text)}. ` +
  'Write your answer, and in that same message make the call again with exactly the same input. What you write is shown to them.';

/** The step that a use stands for. There is none until the hook has read what the model answered. */
export async function stepFor(
  gate: Gate,
  agent: Agent,
  run: RunState,
  use: HookUse,
): Promise<string | undefined> {
  const { tool_use_id, tool_name: tool, tool_input: params } = use.input;
  const [ref, use_id] = [runRef(agent, run.run_id), stepIdOf(tool_use_id)];
  const known = stepOfUse(run, use_id);
  const awaitsRetry = run.open.length > 0 && run.turned_back?.some((one) => !one.use_id);
  if (known !== use_id || !awaitsRetry || use.withdraw) return known;

  const isRetry = await consult(gate, ref, [use_id], (basis, facts) => {
    const draft = new Draft(ref.runId, basis.run, facts);
    return !draft.step(use_id) && turnedBackCall(draft, tool, params) !== undefined;
  });
  if (!isRetry) return use_id;
  if (!use.account) return undefined;
  const reply = fitted(use.account.reason);
  const { stepId } = await transact(gate, ref, { kind: 'resume_call', agent, use_id, tool, params, reply });
  return stepId ?? use_id;
}
