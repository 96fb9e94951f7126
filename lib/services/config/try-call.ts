import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { isJsonObject, type Json } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { id, jsonObject } from '@/lib/core/wire';
import { name } from '@/lib/domain/config/fields';
import type { ParsedParam } from '@/lib/domain/effects/types';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { own } from '@/lib/domain/form';
import { describeCall } from '@/lib/domain/policy/describe';
import type { Verdict } from '@/lib/domain/policy/types';
import { service } from '@/lib/services/service';
import { accessOf, type Barrier } from '@/lib/views/config/access';
import { agentsOf, contextNamed, readInForce } from './in-force';
import { judgeUnsent } from './judge-unsent';

const BLANKS: Record<string, Json> = {
  string: '',
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
  object: {},
};

export type TrialChoices = Awaited<ReturnType<typeof trialChoices>>;

/** What the forms that try a tool offer: the contexts, those that have it first, and parameters to fill in. */
export const trialChoices = service('read_config', async (gate, who, name: string) => {
  const authority = await readInForce(gate, who);
  const { tools, contexts } = authority.policy;
  const { properties, required } = tools.get(name)?.inputSchema ?? {};
  const blankOf = (schema: unknown) =>
    (isJsonObject(schema) ? own(BLANKS, String(schema.type)) : undefined) ?? null;
  const needed = Object.entries(isJsonObject(properties) ? properties : {}).filter(
    ([key]) => Array.isArray(required) && required.includes(key),
  );
  return {
    contexts: [...contexts.values()]
      .sort((a, b) => Number(b.tools.has(name)) - Number(a.tools.has(name)))
      .map(({ spec }) => ({ name: spec.name, agents: agentsOf(authority, spec.name) })),
    reads: [...tools.values()]
      .filter(({ spec }) => spec.action === 'read' && !runByAgent(spec.executor.kind))
      .map(({ spec }) => spec.tool),
    params: Object.fromEntries(needed.map(([key, schema]) => [key, blankOf(schema)])),
  };
});

export const TryCall = z.strictObject({
  context: name,
  /** With one, its autonomy and its stop switch count too. */
  agent: id.optional(),
  params: jsonObject.default({}),
});

export type Trial = Verdict & {
  /** Why the context lacks the tool. An agent is not told. */
  barred?: Barrier;
  exempt_until?: string;
  side_effects: string[];
  parsed?: ParsedParam[];
  /** A real call would have its target read too, and could be blocked by what is found there. */
  target_unread: boolean;
};

/** Judges a call as the first of a new run, with today's totals. Nothing is sent, charged or logged. */
export const tryCall = service(
  'read_config',
  async (gate, who, toolName: string, input: unknown): Promise<Trial> => {
    const authority = await readInForce(gate, who);
    const { context, agent = '', params } = parseInput(TryCall, input);
    const { policy } = authority;
    const tool = policy.tools.get(toolName);
    if (!tool) throw new GateError('not_found', 'There is no such tool.');
    const access = accessOf(policy, contextNamed(policy, context), tool);
    const call = { context, tool: toolName, params, run: { run_id: 'trial', agent, calls: 0 } };
    const { verdict, ...found } = await judgeUnsent(gate, authority, tool, call);
    return {
      ...verdict,
      ...('barred' in access ? access : { exempt_until: access.exempt_until }),
      side_effects: verdict.decision === 'deny' ? [] : describeCall(tool, call).side_effects,
      ...found,
    };
  },
);
