import type { Tool, ToolSelector } from '@/lib/domain/config/schema';
import { globMatcher } from './glob';

/** Whether any of a context's selectors names a tool: by name or glob, or by domain and action. */
export function selects(selectors: ToolSelector[]): (tool: Tool) => boolean {
  const named = globMatcher(selectors.filter((selector) => typeof selector === 'string'));
  const kinds = selectors.filter((selector) => typeof selector !== 'string');
  return (tool) =>
    named(tool.tool) ||
    kinds.some(
      ({ domain = tool.domain, action = tool.action }) => domain === tool.domain && action === tool.action,
    );
}
