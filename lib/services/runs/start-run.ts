import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { id, type List, text } from '@/lib/core/wire';
import { toolSchema } from '@/lib/domain/config/tool-schema';
import { can } from '@/lib/domain/permissions';
import { compileTool } from '@/lib/domain/policy/compile-tool';
import { endpointOf } from '@/lib/domain/policy/egress';
import { service } from '@/lib/services/service';

export interface Startable {
  context: string;
  environment: string;
  example?: string;
  /** Its egress list lacks the host of its start address. */
  unreachable?: true;
}

/** The contexts in which this person may start a run. Their addresses are configuration, and are left out. */
export const listStartable = service('read_runs', async (gate, who): Promise<List<Startable>> => {
  const { policy } = await gate.authorities.current(who.tenantId);
  const items = (can(who, 'operate') ? policy.config.contexts : []).flatMap(({ name, environment, start }) =>
    start
      ? [
          {
            context: name,
            environment,
            example: start.example,
            unreachable: !policy.contexts.get(name)?.mayReach(endpointOf(start.url)) || undefined,
          },
        ]
      : [],
  );
  return { items, next_cursor: null };
});

const TIMEOUT_SECONDS = 10;
const GOAL_CHARS = 2_000;

export const StartRun = z.strictObject({ context: id, goal: text.trim().min(1).max(GOAL_CHARS) });

/**
 * Hands a goal to the context's agent, which opens the run with its own key. It permits nothing: each of the
 * run's calls passes the gates as usual.
 */
export const startRun = service(
  { person: 'operate' },
  async (gate, person, input: unknown): Promise<{ run_id: string }> => {
    const { context: name, goal } = parseInput(StartRun, input);
    const { policy } = await gate.authorities.current(person.tenantId);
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
      tenantId: person.tenantId,
      tool: compileTool(spec, policy.config, {}),
      params: { run_id, goal, on_behalf_of: person.email },
      operationId: run_id,
    });
    if (outcome.status === 'succeeded') return { run_id };
    const how = outcome.httpStatus ? `answered HTTP ${outcome.httpStatus}` : 'did not answer';
    const doubt = outcome.status === 'unknown' ? ` It may have started run ${run_id} all the same.` : '';
    throw new GateError('upstream_failed', `The agent ${how}.${doubt}`);
  },
);
