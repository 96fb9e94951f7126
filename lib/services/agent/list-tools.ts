import type { AgentTool, List } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import { agentToolsOf } from '@/lib/domain/policy/agent-tools';
import { policyAt } from '@/lib/domain/policy/policy-at';
import { discoverMissing } from '@/lib/runtime/discover';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';

/** Asks for the definitions that an MCP server could not give earlier, if `tool`, or any tool, is waiting for them. */
export async function discoverFor(gate: Gate, { tenantId }: Agent, tool?: string): Promise<void> {
  const policy = gate.authorities.cached(tenantId)?.policy;
  if (!policy || policy.undiscovered.length === 0) return;
  const server = tool === undefined ? undefined : policy.tools.get(tool)?.server?.name;
  if (tool === undefined || (server && policy.undiscovered.includes(server)))
    await discoverMissing(gate, tenantId);
}

/** How long this agent's MCP requests wait for a person before they answer "pending". */
export const holdSeconds = service('agent', async (gate, { tenantId, context }): Promise<number> => {
  const { policy } = gate.authorities.cached(tenantId) ?? (await gate.authorities.current(tenantId));
  return policy.contexts.get(context)?.spec.hold_seconds ?? 0;
});

export const listTools = service('agent', async (gate, agent): Promise<List<AgentTool>> => {
  await discoverFor(gate, agent);
  const { policy } = await gate.authorities.current(agent.tenantId);
  const items = agentToolsOf(policyAt(policy, gate.clock.now()), agent.context);
  return { items, next_cursor: null };
});
