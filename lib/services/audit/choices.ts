import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

export type AuditChoices = Record<'agent' | 'tool' | 'person', string[]>;

/** What the filters suggest: today's names. Earlier ones can be typed. */
export async function listChoices(gate: Gate, who: Staff): Promise<AuditChoices> {
  authorise(who, 'audit');
  const { keys, policy, people } = await gate.authorities.current(who.tenantId);
  const sorted = (names: string[]) => [...new Set(names)].sort();
  return {
    agent: sorted([...keys.values()].map(({ agent }) => agent)),
    tool: sorted([...policy.tools.keys()]),
    person: sorted(
      [...people.values()].filter(({ roles }) => roles.includes('approver')).map(({ email }) => email),
    ),
  };
}
