import type { AgentTool, List } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { toolsOf } from '@/lib/domain/policy/compile';
import { policyAt } from '@/lib/domain/policy/policy-at';
import { outputSchemaOf } from '@/lib/domain/results/check-result';
import type { Gate } from '@/lib/runtime/gate';
import { discoverFor } from './discover';

/** What the model may see of its context's tools: no executor, host or credential. */
export async function listTools(gate: Gate, agent: Agent): Promise<List<AgentTool>> {
  await discoverFor(gate, agent);
  const { policy } = await gate.authorities.current(agent.tenantId);
  const items = toolsOf(policyAt(policy, gate.clock.now()), agent.context).map((tool): AgentTool => {
    const { spec, description, inputSchema } = tool;
    return {
      tool: spec.tool,
      description,
      action: spec.action,
      risk_level: spec.risk_level,
      input_schema: inputSchema,
      output_schema: outputSchemaOf(tool),
      executed_by: spec.executor.kind === 'agent' ? 'agent' : 'gate',
    };
  });
  return { items, next_cursor: null };
}
