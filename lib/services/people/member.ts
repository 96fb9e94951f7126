import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import type { Role } from '@/lib/core/vocabulary';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import type { Staff } from '@/lib/domain/permissions';
import type { TenantChange } from '@/lib/log/change-tenant';
import { withdrawInvitations } from '@/lib/services/invitations/withdraw';
import { withdrawSetupLink } from '@/lib/services/setup/link';

export interface Member {
  user_id: string;
  email: string;
  roles: Role[];
  groups: string[];
  has_password: boolean;
  /** The tenant's SSO rules set their roles. */
  by_sso: boolean;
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
  password_hash?: string;
  byOperator?: boolean;
  by_sso?: boolean;
}

export async function setMember(
  tx: Transaction,
  now: Date,
  { tenant_id, email, roles, groups, password_hash, byOperator, by_sso = false }: MemberChange,
): Promise<TenantChange<Member>> {
  await tx.user.createMany({ data: { id: newId('usr'), email, created_at: now }, skipDuplicates: true });
  const user = await lockAccount(tx, email);
  const user_id = user.id;
  const events: AdminEvent[] = [];

  const before = user.memberships.find((membership) => membership.tenant_id === tenant_id);
  if (
    JSON.stringify([before?.roles, before?.groups, before?.by_sso]) !==
    JSON.stringify([roles, groups, by_sso])
  ) {
    await tx.membership.upsert({
      where: { tenant_id_user_id: { tenant_id, user_id } },
      create: { tenant_id, user_id, roles, groups, by_sso },
      update: { roles, groups, by_sso },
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
  return { events, value: { user_id, email, roles, groups, has_password, by_sso } };
}

/** Their tokens and sessions end too, so that adding them again revives nothing. Keys that they own stay. */
export async function removeMember(
  tx: Transaction,
  now: Date,
  tenant_id: string,
  email: string,
): Promise<AdminEvent[]> {
  const user_id = await memberId(tx, tenant_id, email);
  const { memberships } = await lockAccount(tx, email);
  const where = { tenant_id, user_id };
  await tx.membership.deleteMany({ where });
  await tx.session.deleteMany({ where });
  // The row stays, because the log names its id. A password left on it would open the next tenant to add them.
  if (memberships.length === 1) {
    await tx.user.update({ where: { id: user_id }, data: { password_hash: null, sso_subject: null } });
  }
  const tokens = await tx.personToken.updateManyAndReturn({
    where: { ...where, revoked_at: null },
    data: { revoked_at: now },
  });
  return [
    ...tokens.map(({ id }): AdminEvent => ({ event_type: 'token_revoked', payload: { token_id: id } })),
    ...(await withdrawInvitations(tx, { tenant_id, email })),
    { event_type: 'member_removed', payload: { user_id, email } },
  ];
}

/** Call it after the change, which it then undoes. Only the operator may leave a tenant with no admin. */
export async function keepAnAdmin(tx: Transaction, who: Staff): Promise<void> {
  if (who.kind === 'operator') return;
  if (await tx.membership.findFirst({ where: { tenant_id: who.tenantId, roles: { has: 'admin' } } })) return;
  throw new GateError('wrong_state', 'That would leave the tenant with no admin. Make another one first.');
}
