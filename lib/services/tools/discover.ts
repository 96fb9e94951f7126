import type { Agent } from '@/lib/domain/permissions';
import { discoverMissing } from '@/lib/runtime/discover';
import type { Gate } from '@/lib/runtime/gate';

/** Asks for the definitions that an MCP server could not give earlier, if `tool`, or any tool, is waiting for them. */
export async function discoverFor(gate: Gate, { tenantId }: Agent, tool?: string): Promise<void> {
  const policy = gate.authorities.cached(tenantId)?.policy;
  if (!policy || policy.undiscovered.length === 0) return;
  const server = tool === undefined ? undefined : policy.tools.get(tool)?.server?.name;
  if (tool === undefined || (server && policy.undiscovered.includes(server)))
    await discoverMissing(gate, tenantId);
}
