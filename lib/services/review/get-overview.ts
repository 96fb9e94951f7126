import { service } from '@/lib/services/service';
import type { InboxOverview } from '@/lib/views/review/types';
import { batchable } from './get-batch';
import { countApprovals, countPending } from './list-approvals';
import { listNeeds } from './needs';

const GROUPS = 3;

/** What surrounds the list: the tabs' counts, what else waits, the largest groups of like requests, and what the filters offer. */
export const getOverview = service('read_approvals', async (gate, who): Promise<InboxOverview> => {
  const [mine, all, needs, { policy, keys }, groups] = await Promise.all([
    countPending(gate, who),
    countApprovals(gate, who, { status: 'pending' }),
    listNeeds(gate, who),
    gate.authorities.current(who.tenantId),
    gate.db.prisma.approval.groupBy({
      by: ['tool', 'agent', 'context'],
      where: await batchable(gate, who),
      _count: true,
      having: { tool: { _count: { gt: 1 } } },
      orderBy: [{ _count: { tool: 'desc' } }, { tool: 'asc' }, { agent: 'asc' }],
      take: GROUPS,
    }),
  ]);
  const sorted = (names: string[]) => [...new Set(names)].sort();
  return {
    mine,
    all,
    needs,
    groups: groups.map(({ _count, ...likeness }) => ({ ...likeness, count: _count })),
    choices: {
      tool: sorted([...policy.tools.keys()]),
      agent: sorted([...keys.values()].map(({ agent }) => agent)),
      environment: sorted(policy.config.contexts.map(({ environment }) => environment)),
    },
  };
});
