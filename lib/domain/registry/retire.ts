import type { JsonObject } from '@/lib/core/json';
import type { Config, ToolSelector } from '@/lib/domain/config/schema';

/** The edits that retire a tool: its own, and one for each context that would be left allowing what is gone. */
export function retirementOf({ tools, contexts }: Config, name: string) {
  const domains = tools.filter(({ tool }) => tool !== name).map(({ domain }) => domain);
  const stays = (selector: ToolSelector) =>
    typeof selector === 'string' ? selector !== name : !selector.domain || domains.includes(selector.domain);
  const mended = contexts.flatMap((context) => {
    const allowed_tools = context.allowed_tools.filter(stays);
    const lent = context.exemptions?.filter(({ tool }) => tool !== name) ?? [];
    const untouched =
      allowed_tools.length === context.allowed_tools.length &&
      lent.length === (context.exemptions?.length ?? 0);
    const value = { ...context, allowed_tools, exemptions: lent.length > 0 ? lent : undefined };
    return untouched
      ? []
      : [{ kind: 'context' as const, name: context.name, value: value as unknown as JsonObject }];
  });
  return [{ kind: 'tool' as const, name, value: null }, ...mended];
}
