import type { AutonomyLevel } from '@/lib/core/vocabulary';
import type { Tool } from '@/lib/domain/config/schema';
import { RISK_APPROVERS } from '@/lib/domain/config/tool-schema';
import type { Ground } from './types';

const people = (count: number) => (count === 1 ? 'one approver' : `${count} approvers`);

function asks(source: Ground['source'], approvers: number, text: string): Ground {
  return { source, then: 'require_approval', approvers, text };
}

/** The tool's usual approval, which an `allow` rule may waive. */
export function usualGrounds({ risk_level, approval_policy: { approvers } }: Tool): Ground[] {
  const least = RISK_APPROVERS[risk_level];
  const grounds: Ground[] = [];
  if (least > 0) grounds.push(asks('risk', least, `A ${risk_level}-risk tool needs ${people(least)}.`));
  if (approvers > least) {
    grounds.push(
      asks('approval_policy', approvers, `The tool’s approval policy asks for ${people(approvers)}.`),
    );
  }
  return grounds;
}

export function isIrreversible({ action, reversible, rollback }: Tool): boolean {
  return action !== 'read' && reversible === 'none' && !rollback;
}

/** What asks for a person whatever the rules say. */
export function firmGrounds(tool: Tool, autonomy: AutonomyLevel): Ground[] {
  const grounds: Ground[] = [];
  if (isIrreversible(tool))
    grounds.push(asks('irreversible', 1, 'This cannot be undone, and has no rollback.'));
  if (autonomy === 'needs_approval') {
    grounds.push(asks('autonomy', 1, 'This agent’s autonomy with this tool has been lowered.'));
  }
  return grounds;
}

export function ruleGround(
  { when, then, approvers = 1, reason }: Tool['rules'][number],
  index: number,
): Ground {
  const text = reason ?? `The rule \`${when}\` matched.`;
  return { source: 'rule', then, ...(then === 'require_approval' && { approvers }), index, when, text };
}
