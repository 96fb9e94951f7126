import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

/** How long this agent's MCP requests wait for a person before they answer "pending". */
export async function holdSeconds(gate: Gate, { tenantId, context }: Agent): Promise<number> {
  const { policy } = gate.authorities.cached(tenantId) ?? (await gate.authorities.current(tenantId));
  return policy.contexts.get(context)?.spec.hold_seconds ?? 0;
}
