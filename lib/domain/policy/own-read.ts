import { messageOf } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import type { OwnRead, Tool } from '@/lib/domain/config/tool-schema';
import { celValues } from './cel';
import { checkParams } from './check-params';
import { servesEnvironment, type Policy } from './compile';
import type { CompiledTool } from './compile-tool';
import type { PolicyCall } from './types';
import { urlHoles } from './url-holes';

/** A request that the gate makes on its own account. It changes nothing. */
export interface Read {
  tool: CompiledTool;
  params: JsonObject;
}

/** The tools with which the gate reads this one's target and observes its effect. */
export function readersOf({ target, observe }: Tool): string[] {
  return [target?.read ?? [], ...Object.values(observe?.reads ?? {})].flat().map(({ tool }) => tool);
}

/** The read, or why it cannot be made. The context need not list its tool, whose schema and constraints still hold. */
export function ownRead(policy: Policy, tool: CompiledTool, call: PolicyCall, read: OwnRead): Read | string {
  const reader = policy.tools.get(read.tool);
  const context = policy.contexts.get(call.context);
  if (!reader || !context || !servesEnvironment(reader, context.spec.environment)) {
    return 'The tool that reads it is not offered in this environment.';
  }
  if (policy.held.has(read.tool)) return 'The tool that reads it is on hold.';
  try {
    const params = celValues(read.params, tool.scopeOf(call));
    return checkParams(reader, params)?.reason ?? { tool: reader, params };
  } catch (error) {
    return `The read’s parameters could not be computed: ${messageOf(error)}.`;
  }
}

/** The request that asks a target what came of an operation. It has the tool's credentials and fixed headers. */
export function lookupOf(tool: CompiledTool, params: JsonObject, operation_id: string): Read | undefined {
  const { executor } = tool.spec;
  if (executor.kind !== 'http' || !executor.lookup_url) return undefined;
  const url = executor.lookup_url;
  const fixed = Object.entries(executor.headers).filter(([, value]) => !String(value).includes('{{'));
  const request = {
    ...executor,
    method: 'GET',
    url,
    headers: Object.fromEntries(fixed),
    body: undefined,
  } as const;
  const holes = Object.entries(params).filter(([name]) => urlHoles(url).includes(name));
  // It keeps the tool's `action`, so no redirect is followed: the 200 of a sign-in page must settle nothing.
  return {
    tool: { ...tool, digest: `${tool.digest} lookup`, spec: { ...tool.spec, executor: request } },
    params: { ...Object.fromEntries(holes), operation_id },
  };
}
