import type { Role } from '@/lib/core/vocabulary';
import type { List } from '@/lib/core/wire';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import type { Member } from '@/lib/services/people/member';
import { pageAfter } from '@/lib/services/tenants/paging';

export interface InvitationItem extends Pick<Member, 'email' | 'roles' | 'groups'> {
  invited_by: string;
  expires_at: string;
  expired: boolean;
}

export async function listInvitations(
  gate: Gate,
  who: Staff,
  input: unknown = {},
): Promise<List<InvitationItem>> {
  authorise(who, 'read_config');
  const load = async (after: string, take: number) => {
    const where = { tenant_id: who.tenantId, email: { gt: after } };
    const rows = await gate.db.prisma.invitation.findMany({ where, orderBy: { email: 'asc' }, take });
    return rows.map(({ email, roles, groups, invited_by, expires_at }) => ({
      email,
      roles: roles as Role[],
      groups,
      invited_by,
      expires_at: expires_at.toISOString(),
      expired: expires_at.getTime() <= gate.clock.now(),
    }));
  };
  return pageAfter(input, (item) => item.email, load);
}
