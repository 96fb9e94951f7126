import type { Agent } from '@/lib/domain/permissions';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { Gate } from '@/lib/runtime/gate';

/** The tool of a call that this agent has just been answered on, which has left the cached authority current. */
export async function registrationOf(
  gate: Gate,
  { tenantId }: Agent,
  tool: string,
): Promise<CompiledTool | undefined> {
  const { policy } = gate.authorities.cached(tenantId) ?? (await gate.authorities.current(tenantId));
  return policy.tools.get(tool);
}
