import type { List } from '@/lib/core/wire';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { emailsOf } from '@/lib/services/people/emails';
import { pageAfter } from '@/lib/services/tenants/paging';

export interface TokenItem {
  id: string;
  email?: string;
  created_at: string;
  /** To the minute. */
  last_used_at?: string;
  revoked_at?: string;
}

export async function listTokens(gate: Gate, who: Staff, input: unknown = {}): Promise<List<TokenItem>> {
  authorise(who, 'read_config');
  const load = async (after: string, take: number) => {
    const where = { tenant_id: who.tenantId, id: { gt: after } };
    const rows = await gate.db.prisma.personToken.findMany({ where, orderBy: { id: 'asc' }, take });
    const emails = await emailsOf(
      gate,
      rows.map((row) => row.user_id),
    );
    return rows.map((row) => ({
      id: row.id,
      email: emails.get(row.user_id),
      created_at: row.created_at.toISOString(),
      last_used_at: row.last_used_at?.toISOString(),
      revoked_at: row.revoked_at?.toISOString(),
    }));
  };
  return pageAfter(input, (item) => item.id, load);
}
