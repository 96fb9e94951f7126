import { hasPractice, PRACTICE_CONTEXT, PRACTICE_TOOL } from '@/lib/domain/config/practice';
import { edit, type Proposal } from '@/lib/services/config/servers/load-server';
import { service } from '@/lib/services/service';

export type NextStep =
  | { step: 'add_practice' | 'remove_practice'; proposal: Proposal }
  | { step: 'confirm'; change_id: string }
  | { step: 'decide'; approval_id: string }
  | { step: 'add_approver' | 'send_practice' | 'add_context' | 'add_tools' | 'connect' | 'call' };

const practiceEdits = (present: boolean) => [
  edit('tool', PRACTICE_TOOL.tool, present ? PRACTICE_TOOL : null),
  edit('context', PRACTICE_CONTEXT.name, present ? PRACTICE_CONTEXT : null),
];

/** What brings the tenant nearer to its first approval. After that, all that can be left is to clear the practice away. */
export const getNextStep = service('configure', async (gate, who): Promise<NextStep | null> => {
  const { prisma } = gate.db;
  const tenant_id = who.tenantId;
  const requestIn = (status: string) =>
    prisma.approval.findFirst({ where: { tenant_id, status }, select: { approval_id: true } });
  const { policy, keys, configVersion } = await gate.authorities.current(tenant_id);
  const proposal = (present: boolean) => ({ base_version: configVersion, edits: practiceEdits(present) });

  if (await requestIn('approved'))
    return hasPractice(policy) ? { step: 'remove_practice', proposal: proposal(false) } : null;
  if ((await prisma.membership.count({ where: { tenant_id, roles: { has: 'approver' } } })) === 0)
    return { step: 'add_approver' };
  const pending = await requestIn('pending');
  if (pending) return { step: 'decide', ...pending };
  if (hasPractice(policy)) return { step: 'send_practice' };

  const usable = [...policy.contexts.values()].filter(
    ({ tools, spec }) => tools.size > 0 || spec.ask_unregistered,
  );
  if (usable.length > 0) {
    const isKeyed = [...keys.values()].some(({ context }) =>
      usable.some(({ spec }) => spec.name === context),
    );
    return { step: isKeyed ? 'call' : 'connect' };
  }
  const waiting = await prisma.configChange.findFirst({
    where: { tenant_id, status: 'waiting', source: { in: ['console', 'apply'] } },
    select: { change_id: true },
    orderBy: { proposed_at: 'asc' },
  });
  if (waiting) return { step: 'confirm', ...waiting };
  if (policy.tools.size > 0) return { step: 'add_context' };
  if (policy.contexts.size + policy.config.servers.length > 0) return { step: 'add_tools' };
  return { step: 'add_practice', proposal: proposal(true) };
});
