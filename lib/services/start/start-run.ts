import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { id, text } from '@/lib/core/wire';
import { toolSchema } from '@/lib/domain/config/tool-schema';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import { compileTool } from '@/lib/domain/policy/compile-tool';
import { endpointOf } from '@/lib/domain/policy/egress';
import type { Gate } from '@/lib/runtime/gate';

const TIMEOUT_SECONDS = 10;
const GOAL_CHARS = 2_000;

export const StartRun = z.strictObject({ context: id, goal: text.trim().min(1).max(GOAL_CHARS) });

/**
 * Hands a goal to the context's agent, which opens the run with its own key. It permits nothing: each of the
 * run's calls passes the gates as usual.
 */
export async function startRun(gate: Gate, who: Staff, input: unknown): Promise<{ run_id: string }> {
  const person = authorisePerson(who, 'operate');
  const { context: name, goal } = parseInput(StartRun, input);
  const { policy } = await gate.authorities.current(who.tenantId);
  const context = policy.contexts.get(name);
  const url = context?.spec.start?.url;
  if (!context || !url)
    throw new GateError('not_found', `There is no context "${name}" with a start address.`);
  if (!context.mayReach(endpointOf(url))) {
    throw new GateError(
      'forbidden',
      'The context’s egress list does not hold the host of its start address.',
    );
  }

  // Sent as a tool's request is, so it has the same bounds and follows no redirect.
  const spec = toolSchema.parse({
    tool: 'start_run',
    executor: { kind: 'http', url, timeout_seconds: TIMEOUT_SECONDS },
  });
  const run_id = newId('run');
  const outcome = await gate.executors.execute({
    tenantId: who.tenantId,
    tool: compileTool(spec, policy.config, {}),
    params: { run_id, goal, on_behalf_of: person.email },
    operationId: run_id,
  });
  if (outcome.status === 'succeeded') return { run_id };
  const how = outcome.httpStatus ? `answered HTTP ${outcome.httpStatus}` : 'did not answer';
  const doubt = outcome.status === 'unknown' ? ` It may have started run ${run_id} all the same.` : '';
  throw new GateError('upstream_failed', `The agent ${how}.${doubt}`);
}
