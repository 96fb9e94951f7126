import type { AutonomyLevel } from '@/lib/core/vocabulary';
import type { Agent, Person } from '@/lib/domain/permissions';
import type { Policy } from '@/lib/domain/policy/compile';

/** Who may do what in one tenant, at one authority version. */
export interface Authority {
  tenantId: string;
  version: number;
  configVersion: number;
  policy: Policy;
  /** The keys that are not revoked, by id. */
  keys: Map<string, Agent>;
  /** By user id. */
  people: Map<string, Person>;
  /** By `autonomyKey`. */
  autonomy: Map<string, AutonomyLevel>;
}

export function autonomyKey(who: { context: string; agent: string }, tool: string): string {
  return JSON.stringify([who.context, who.agent, tool]);
}
