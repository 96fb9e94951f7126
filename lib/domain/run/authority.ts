import type { AutonomyLevel, STOP_SCOPES } from '@/lib/core/vocabulary';
import type { Agent, Person } from '@/lib/domain/permissions';
import type { Policy } from '@/lib/domain/policy/compile';

/** A stop switch that is on. The tenant's has an empty name. */
export interface Stop {
  scope: (typeof STOP_SCOPES)[number];
  name: string;
}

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
  stops: Stop[];
}

export function stopOn({ stops }: Authority, agent: string, tool: string): Stop | undefined {
  return stops.find(({ scope, name }) => scope === 'tenant' || name === (scope === 'agent' ? agent : tool));
}

export function autonomyKey(who: { context: string; agent: string }, tool: string): string {
  return JSON.stringify([who.context, who.agent, tool]);
}
