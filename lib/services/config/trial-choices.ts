import { isJsonObject, type Json } from '@/lib/core/json';
import { own } from '@/lib/domain/form/field';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { agentsOf, readInForce } from './in-force';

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
export async function trialChoices(gate: Gate, who: Staff, name: string) {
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
      .filter(({ spec }) => spec.action === 'read' && spec.executor.kind !== 'agent')
      .map(({ spec }) => spec.tool),
    params: Object.fromEntries(needed.map(([key, schema]) => [key, blankOf(schema)])),
  };
}
