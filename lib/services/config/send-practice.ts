import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { hasPractice, PRACTICE_CONTEXT, PRACTICE_TOOL } from '@/lib/domain/config/practice';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { claimCall, reportOutcome } from '@/lib/services/agent/claim-call';
import { getCall, replyToApprover } from '@/lib/services/agent/follow-call';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { proposeCall } from '@/lib/services/agent/propose-call';
import { createKey } from '@/lib/services/people/create-key';
import { service } from '@/lib/services/service';

const HOLDER = { context: PRACTICE_CONTEXT.name, agent: 'practice_agent' };
const STEP = 'refund';
const WAIT = { seconds: 60, questions: true };
const REPLY = 'I am a script, and this is my only answer. A real agent would answer your question here.';

/** A scripted agent asks for the practice tool, through the services that any agent uses. Nobody is shown its key. */
export const sendPractice = service('configure', async (gate, who): Promise<{ approval_id: string }> => {
  const { tenantId } = who;
  const { policy, keys } = await gate.authorities.current(tenantId);
  if (!hasPractice(policy)) throw new GateError('wrong_state', 'The practice tool is not in force.');
  const [known] =
    [...keys].find(
      ([, { context, agent, ownerId }]) => context === HOLDER.context && agent === HOLDER.agent && !ownerId,
    ) ?? [];
  const keyId = known ?? (await createKey(gate, who, HOLDER)).id;
  const agent: Agent = { kind: 'agent', tenantId, keyId, ...HOLDER };

  // The same order again would be flagged as a repeat.
  const earlier = await gate.db.prisma.approval.count({ where: { tenant_id: tenantId, ...HOLDER } });
  const order = `A-${1001 + earlier}`;
  const { run_id } = await openRun(gate, agent, { goal: `Refund the 25 dollars of order ${order}.` });
  const call = {
    step_id: STEP,
    tool: PRACTICE_TOOL.tool,
    params: { order, amount: 25 },
    reason: 'The parcel arrived damaged.',
  };
  const { approval_id, reason } = await proposeCall(gate, agent, run_id, call, { seconds: 0 });
  void gate.background.run('finish a practice run', { run_id }, () => finish(gate, agent, run_id));
  if (!approval_id) throw new GateError('wrong_state', reason ?? 'The practice call needed no approval.');
  return { approval_id };
});

/** If the node stops first, the request ends as that of any agent that has gone. */
async function finish(gate: Gate, agent: Agent, runId: string): Promise<void> {
  let call = await getCall(gate, agent, runId, STEP, WAIT);
  while (call.status === 'pending' && !gate.signals.closed) {
    const question_id = call.question?.question_id;
    call = question_id
      ? await replyToApprover(gate, agent, runId, STEP, { question_id, text: REPLY }, WAIT)
      : await getCall(gate, agent, runId, STEP, WAIT);
  }
  if (call.status === 'pending') return;
  const claim_id = newId('claim');
  if (call.status === 'approved')
    call = await claimCall(gate, agent, runId, STEP, { claim_id, params: call.params });
  if (call.claimed)
    await reportOutcome(gate, agent, runId, STEP, {
      claim_id,
      status: 'succeeded',
      result: { practice: true },
    });
  const { status } = await openRun(gate, agent, { run_id: runId });
  if (status === 'running')
    await finishRun(gate, agent, runId, { status: call.claimed ? 'completed' : 'cancelled' });
}
