import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { jsonObject } from '@/lib/core/wire';
import { name, toolName } from '@/lib/domain/config/fields';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import type { Policy } from '@/lib/domain/policy/compile';
import { type ContractReport, verdictOf } from '@/lib/domain/servers/contract';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { createKey } from '@/lib/services/keys/create';
import { revokeKey } from '@/lib/services/keys/revoke';
import { finishRun } from '@/lib/services/runs/finish';
import { openRun } from '@/lib/services/runs/open';
import { runSamples, type Trial } from './run-samples';

export const CONTRACT_AGENT = 'contract-test';

export const ContractTest = z.strictObject({
  tool: toolName,
  context: name,
  samples: z.array(jsonObject).min(1).max(20),
  witness: z.strictObject({ tool: toolName, params: jsonObject.default({}) }).optional(),
});

function checkTrial({ tools }: Policy, { tool, witness }: Trial): void {
  const specOf = (wanted: string) => {
    const spec = tools.get(wanted)?.spec;
    if (!spec) throw new GateError('not_found', `There is no tool "${wanted}".`);
    if (spec.executor.kind !== 'agent') return spec;
    throw new GateError(
      'invalid_request',
      `"${wanted}" runs in the agent’s own code, so the gate cannot call it.`,
    );
  };
  const fault = (message: string) =>
    new GateError('invalid_request', `witness: ${message}`, { issues: [{ path: ['witness'], message }] });
  const isRead = specOf(tool).action === 'read';
  if (isRead && !witness) throw fault('a read is tested against a read that shows the target’s state');
  if (!isRead && witness) throw fault('goes only with a read, since a write may change its target');
  if (witness && specOf(witness.tool).action !== 'read') throw fault(`"${witness.tool}" is not a read`);
}

/** Runs the samples in a run of their own, with a key that is made for it, shown to nobody, and then revoked. */
export async function testContract(gate: Gate, who: Staff, input: unknown): Promise<ContractReport> {
  authorise(who, 'configure');
  const { context, ...trial } = parseInput(ContractTest, input);
  const { tenantId } = who;
  const { tool } = trial;
  checkTrial((await gate.authorities.current(tenantId)).policy, trial);

  const owner = who.kind === 'person' ? who.email : undefined;
  const { id } = await createKey(gate, who, { context, agent: CONTRACT_AGENT, owner });
  try {
    const agent = (await gate.authorities.current(tenantId)).keys.get(id);
    if (!agent) throw new GateError('wrong_state', 'The test’s key was revoked before the test began.');
    const { run_id } = await openRun(gate, agent, {
      goal: `Test the contract of ${tool}`,
      on_behalf_of: owner,
    });
    const samples = await runSamples(gate, agent, run_id, trial);
    const verdict = verdictOf(samples);
    const output = { verdict, findings: samples.map(({ step_id, finding }) => ({ step_id, finding })) };
    await finishRun(gate, agent, run_id, { status: verdict === 'passed' ? 'completed' : 'failed', output });
    return await changeTenant(gate, { tenantId, actor: actorOf(who) }, async () => ({
      events: [{ event_type: 'contract_tested', payload: { tool, context, run_id, verdict } }],
      value: { tool, run_id, verdict, samples },
    }));
  } finally {
    await revokeKey(gate, who, { id });
  }
}
