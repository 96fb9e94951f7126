import type { Config, Context } from '@/lib/domain/config/schema';
import { isHeld } from '@/lib/domain/config/servers/drift';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { compileTool, type CompiledTool } from './compile-tool';
import { compileEgress, type Endpoint } from './egress';
import { selects } from './select';
import type { Definitions } from './types';
import { unregisteredTool } from './unregistered';

export type { CompiledTool } from './compile-tool';

export type Exemption = NonNullable<Context['exemptions']>[number];

export interface CompiledContext {
  spec: Context;
  /** What its lists and its environment let it use, available or not. */
  tools: Map<string, CompiledTool>;
  mayReach(endpoint: Endpoint): boolean;
  /** These two are set by `policyAt`. `exempt` has the tools that the context has only by an exemption. */
  exempt?: Map<string, Exemption>;
  recording?: boolean;
}

export interface Policy {
  config: Config;
  definitions: Definitions;
  tools: Map<string, CompiledTool>;
  contexts: Map<string, CompiledContext>;
  /** The servers that have yet to define a registered tool. */
  undiscovered: string[];
  /** The tools whose server has changed since they were pinned. */
  held: Set<string>;
}

export function servesEnvironment({ spec, server }: CompiledTool, environment: string): boolean {
  return [spec.environments, server?.environments].every((listed) => listed?.includes(environment) ?? true);
}

function compileContext(spec: Context, tools: CompiledTool[]): CompiledContext {
  const allowed = selects(spec.allowed_tools);
  const denied = selects(spec.denied_tools);
  const permitted = tools.filter(
    (tool) => allowed(tool.spec) && !denied(tool.spec) && servesEnvironment(tool, spec.environment),
  );
  return { spec, tools: byName(permitted), mayReach: compileEgress(spec.network_egress.allow) };
}

function byName(tools: CompiledTool[]): Map<string, CompiledTool> {
  return new Map(tools.map((tool) => [tool.spec.tool, tool]));
}

/** Never throws for a configuration that loaded: a definition that cannot be used costs that one tool. */
export function compilePolicy(config: Config, definitions: Definitions): Policy {
  return policyOf(
    config,
    definitions,
    config.tools.map((spec) => compileTool(spec, config, definitions)),
  );
}

/** The same, with a pause after each tool. */
export function* compilingPolicy(config: Config, definitions: Definitions): Generator<void, Policy> {
  const tools = [];
  for (const spec of config.tools) yield void tools.push(compileTool(spec, config, definitions));
  return policyOf(config, definitions, tools);
}

function policyOf(config: Config, definitions: Definitions, tools: CompiledTool[]): Policy {
  const awaited = tools.flatMap(({ spec, upstream }) => {
    const { served } = abilitiesOf(spec.executor);
    return served?.name && !upstream ? [served.server] : [];
  });
  return {
    config,
    definitions,
    tools: byName(tools),
    contexts: new Map(config.contexts.map((spec) => [spec.name, compileContext(spec, tools)])),
    undiscovered: [...new Set(awaited)],
    held: new Set(config.tools.filter((spec) => isHeld(spec, definitions)).map(({ tool }) => tool)),
  };
}

const isAvailable = (tool: CompiledTool) => !('unavailable' in tool.checks);

export function toolsOf(policy: Policy, contextName: string): CompiledTool[] {
  return [...(policy.contexts.get(contextName)?.tools.values() ?? [])].filter(isAvailable);
}

export function usableTool(policy: Policy, contextName: string, toolName: string): CompiledTool | undefined {
  const tool =
    policy.contexts.get(contextName)?.tools.get(toolName) ?? unregisteredTool(policy, contextName, toolName);
  return tool && isAvailable(tool) ? tool : undefined;
}
