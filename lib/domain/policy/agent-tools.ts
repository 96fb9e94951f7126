import type { AgentTool } from '@/lib/core/wire';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { type Policy, toolsOf } from './compile';

/** What a model may see of its context's tools: no executor, host or credential. */
export function agentToolsOf(policy: Policy, context: string): AgentTool[] {
  return toolsOf(policy, context).map(({ spec, description, inputSchema, outputSchema }) => ({
    tool: spec.tool,
    description,
    action: spec.action,
    risk_level: spec.risk_level,
    input_schema: inputSchema,
    output_schema: outputSchema,
    executed_by: runByAgent(spec.executor.kind) ? 'agent' : 'gate',
  }));
}
