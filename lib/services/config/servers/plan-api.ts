import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { parseJson } from '@/lib/core/parse-json';
import { jsonObject } from '@/lib/core/wire';
import { bindingFor, goesTo, usesOf } from '@/lib/domain/config/credentials/destinations';
import { name as entryName, toolName } from '@/lib/domain/config/fields';
import { entryFault } from '@/lib/domain/config/openapi/check-entry';
import type { Config, Context, Tool } from '@/lib/domain/config/schema';
import { egressFor } from '@/lib/domain/config/starter/document';
import { toolSchema } from '@/lib/domain/config/tool-schema';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { readInForce } from '@/lib/services/config/in-force';
import { service } from '@/lib/services/service';
import { edit, type Proposal } from './load-server';
import { contextNamed, refuseTaken } from './register-tools';

/** The page reads the document itself, since one may be far larger than a request. */
const ApiTools = z.strictObject({
  tools: z.array(jsonObject).min(1).max(LIMITS.pageItems),
  contexts: z.array(entryName).max(100).default([]),
  /** The API's name may lead to a private address. */
  private: z.boolean().default(false),
});

export const viewApiImport = service('configure', async (gate, who) => {
  const { policy } = await readInForce(gate, who);
  return { tools: [...policy.tools.keys()], contexts: [...policy.contexts.keys()] };
});

const union = <Item>(...lists: (Item[] | undefined)[]) => [...new Set(lists.flatMap((list) => list ?? []))];

function widened(context: Context, tools: string[], egress: ReturnType<typeof egressFor>): Context {
  const { allow, allow_private } = context.network_egress;
  return {
    ...context,
    allowed_tools: union(context.allowed_tools, tools),
    network_egress: {
      allow: union(allow, egress.allow),
      allow_private: egress.allow_private ? union(allow_private, egress.allow_private) : allow_private,
    },
  };
}

/** Two documents may give one name to their secrets, and setting it would then send each API the other's. */
function refuseSharedSecrets(config: Config, tools: Tool[]): void {
  const known = usesOf(config);
  for (const { credential, destination } of usesOf({
    ...config,
    servers: [],
    tools,
    contexts: [],
    channels: [],
  })) {
    const binding = bindingFor(known.filter((use) => use.credential === credential));
    if (binding.destinations.length > 0 && !goesTo(binding, destination))
      throw new GateError(
        'already_exists',
        `The credential "${credential}" is for another host. Give these tools a prefix, which their credential gets too.`,
      );
  }
}

/** Registers an API's operations, and lets the contexts reach its hosts. One that cannot be a tool is set aside. */
export const planApiTools = service(
  'configure',
  async (gate, who, json: string): Promise<Proposal & { set_aside: { tool: string; why: string }[] }> => {
    const { tools: written, contexts: names, private: isPrivate } = parseInput(ApiTools, parseJson(json));
    const { policy, configVersion } = await gate.authorities.current(who.tenantId);
    const contexts = names.map((name) => contextNamed(policy, name));
    const environmentsOf = (some: Context[]) => union(some.map(({ environment }) => environment));
    const mustPlace = environmentsOf(policy.config.contexts).length > 1;
    if (mustPlace && contexts.length === 0)
      throw new GateError(
        'invalid_request',
        'Choose a context, which says what environment the tools are for.',
      );

    const checked = written.map((entry) => ({
      entry: { ...entry, environments: mustPlace ? environmentsOf(contexts) : undefined },
      tool: parseInput(z.object({ tool: toolName }), entry).tool,
      why: entryFault(entry),
    }));
    const set_aside = checked.flatMap(({ tool, why }) => (why ? { tool, why } : []));
    const sound = checked.filter(({ why }) => !why);
    if (sound.length === 0)
      throw new GateError('invalid_config', set_aside.map(({ tool, why }) => `${tool}: ${why}`).join('\n'));
    const tools = sound.map(({ tool }) => tool);
    refuseTaken(policy, tools);

    const specs = sound.map(({ entry }) => toolSchema.parse(entry));
    refuseSharedSecrets(policy.config, specs);

    const urls = specs.flatMap(({ executor }) => abilitiesOf(executor).url ?? []);
    const egress = egressFor(urls, isPrivate ? urls.map((url) => new URL(url).host) : []);
    const edits = [
      ...sound.map(({ tool, entry }) => edit('tool', tool, entry)),
      ...contexts.map((context) => edit('context', context.name, widened(context, tools, egress))),
    ];
    return { base_version: configVersion, edits, set_aside };
  },
);
