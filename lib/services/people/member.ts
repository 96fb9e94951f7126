import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import type { Role } from '@/lib/core/vocabulary';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import type { TenantChange } from '@/lib/log/change-tenant';
import { withdrawSetupLink } from '@/lib/services/setup/link';

export interface Member {
  user_id: string;
  email: string;
  roles: Role[];
  groups: string[];
  has_password: boolean;
}

export async function memberId(tx: Transaction, tenant_id: string, email: string): Promise<string> {
  const member = await tx.membership.findFirst({ where: { tenant_id, user: { email } } });
  if (!member) throw new GateError('not_found', `${email} is not a user of the tenant "${tenant_id}".`);
  return member.user_id;
}

/** An account spans tenants, so the tenant's lock does not cover it. This holds it until the commit. */
export async function lockAccount(tx: Transaction, email: string) {
  await tx.$queryRaw`SELECT 1 FROM users WHERE email = ${email} FOR NO KEY UPDATE`;
  return tx.user.findUniqueOrThrow({ where: { email }, include: { memberships: true } });
}

interface MemberChange extends Pick<Member, 'email' | 'roles' | 'groups'> {
  tenant_id: string;
  password_hash: string | undefined;
  byOperator: boolean;
}

export async function setMember(
  tx: Transaction,
  now: Date,
  { tenant_id, email, roles, groups, password_hash, byOperator }: MemberChange,
): Promise<TenantChange<Member>> {
  await tx.user.createMany({ data: { id: newId('usr'), email, created_at: now }, skipDuplicates: true });
  const user = await lockAccount(tx, email);
  const user_id = user.id;
  const events: AdminEvent[] = [];

  const before = user.memberships.find((membership) => membership.tenant_id === tenant_id);
  if (JSON.stringify([before?.roles, before?.groups]) !== JSON.stringify([roles, groups])) {
    await tx.membership.upsert({
      where: { tenant_id_user_id: { tenant_id, user_id } },
      create: { tenant_id, user_id, roles, groups },
      update: { roles, groups },
    });
    if (roles.includes('admin')) await withdrawSetupLink(tx);
    events.push({ event_type: 'member_set', payload: { user_id, email, roles, groups } });
  }

  if (password_hash) {
    if (!byOperator && user.memberships.some((membership) => membership !== before)) {
      const message = `${email} also belongs to another tenant, so only the operator can set their password.`;
      throw new GateError('forbidden', message);
    }
    await tx.user.update({ where: { id: user_id }, data: { password_hash } });
    await tx.session.deleteMany({ where: { user_id } });
    events.push({ event_type: 'password_set', payload: { user_id } });
  }

  const has_password = Boolean(password_hash ?? user.password_hash);
  return { events, value: { user_id, email, roles, groups, has_password } };
}
