import { authorise, can, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

export type StopChoices = Record<'agent' | 'tool', string[]>;

/** The names that a switch can be set on. An approver learns these of the configuration, and nothing else. */
export async function listStopChoices(gate: Gate, who: Staff): Promise<StopChoices> {
  authorise(who, can(who, 'stop') ? 'stop' : 'read_config');
  const { keys, policy } = await gate.authorities.current(who.tenantId);
  const agents = new Set([...keys.values()].map(({ agent }) => agent));
  return { agent: [...agents].sort(), tool: [...policy.tools.keys()].sort() };
}
