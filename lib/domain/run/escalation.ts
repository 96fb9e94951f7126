import { difference, sortBy, union } from 'es-toolkit';
import type { Tool } from '@/lib/domain/config/schema';
import type { Draft } from './draft';
import type { Escalation } from './events';
import type { CallStep } from './state';

type Policy = Tool['approval_policy'];

/** The groups to which a request has been escalated, and which this policy still escalates to. */
function reachedBy({ groups, escalate = [] }: Policy, step?: CallStep): string[] {
  const reached = difference(step?.approval?.escalated ?? [], groups);
  return reached.filter((group) => escalate.some((stage) => stage.groups.includes(group)));
}

/** The groups that may decide under this policy, once `step` has waited as long as it has. */
export function groupsFor(policy: Policy, step?: CallStep): string[] {
  const reached = reachedBy(policy, step);
  return policy.groups.length > 0 && reached.length > 0 ? union(policy.groups, reached) : policy.groups;
}

/** A new request's escalations. One that replaces another keeps the groups that had been let in. */
export function planEscalation(draft: Draft, policy: Policy, replaces?: CallStep) {
  const escalated = reachedBy(policy, replaces);
  const escalate: Escalation[] = [];
  for (const stage of sortBy(policy.escalate ?? [], ['after_minutes'])) {
    const earlier = [...policy.groups, ...escalated, ...escalate.flatMap(({ groups }) => groups)];
    const groups = difference(stage.groups, earlier);
    if (groups.length > 0) escalate.push({ at: draft.after(stage.after_minutes * 60_000), groups });
  }
  return {
    escalate: escalate.length > 0 ? escalate : undefined,
    escalated: escalated.length > 0 ? escalated : undefined,
  };
}
