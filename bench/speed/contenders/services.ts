import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Call } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { startDueWork } from '@/lib/runtime/due-work';
import { claimCall, reportOutcome } from '@/lib/services/agent/claim-call';
import { getCall } from '@/lib/services/agent/follow-call';
import { finishRun, openRun } from '@/lib/services/agent/open-run';
import { proposeCall } from '@/lib/services/agent/propose-call';
import { decideApproval } from '@/lib/services/review/decide-approval';
import { startIndexing } from '@/lib/services/runs/search-index';
import { HELD_ABOVE, openNode, setUpTenant } from '../../tenant';
import { type Contender, type Payload, payload, type Setting, type Tool } from '../../workload';

/** Trisluice in the caller's process, through the same services and in the same order as the SDK's `wrap`. */
export async function start(setting: Setting): Promise<Contender> {
  const { gate, close } = await openNode(setting);
  const { agents, person } = await setUpTenant(gate);
  const agent = agents[0]?.agent as Agent;
  startDueWork(gate);
  startIndexing(gate);

  const propose = (run_id: string, step_id: string, params: Payload, claim_id: string) =>
    proposeCall(gate, agent, run_id, { step_id, tool: 'pay', params, claim_id }, { seconds: 0 });
  const finish = (run_id: string) => finishRun(gate, agent, run_id, { status: 'completed' });

  async function execute(call: Call, claim_id: string, tool: Tool) {
    assert(call.claimed, call.reason);
    const outcome = { claim_id, status: 'succeeded', result: tool(call.params as Payload) };
    assert.equal((await reportOutcome(gate, agent, call.run_id, call.step_id, outcome)).status, 'succeeded');
  }

  return {
    async steps(count, tool) {
      const { run_id } = await openRun(gate, agent, {});
      for (let n = 0; n < count; n++) {
        const claim_id = randomUUID();
        await execute(await propose(run_id, `pay-${n}`, payload(n), claim_id), claim_id, tool);
      }
      await finish(run_id);
    },

    async request(tool) {
      const { run_id } = await openRun(gate, agent, {});
      const claim_id = randomUUID();
      const { approval_id, action_hash } = await propose(
        run_id,
        'pay',
        { ...payload(0), amount: HELD_ABOVE + 1 },
        claim_id,
      );
      assert(approval_id);
      const ended = getCall(gate, agent, run_id, 'pay', { seconds: 60 }).then(async ({ params }) => {
        await execute(await claimCall(gate, agent, run_id, 'pay', { claim_id, params }), claim_id, tool);
        await finish(run_id);
      });
      return () =>
        Promise.all([decideApproval(gate, person, approval_id, { kind: 'approve', action_hash }), ended]);
    },

    close,
  };
}
