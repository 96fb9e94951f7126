import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import type { Role } from '@/lib/core/vocabulary';
import type { Transaction } from '@/lib/db/database';
import { type GrantedAt, type Held, votingRights } from '@/lib/domain/access';
import type { AdminEvent } from '@/lib/domain/admin-events';
import type { Staff } from '@/lib/domain/permissions';
import type { TenantChange } from '@/lib/log/change-tenant';
import { lockAccount } from '@/lib/queries/people/accounts';
import { dropDevices } from '@/lib/runtime/push';
import { dropConnectionsOf } from '@/lib/services/config/connections/drop';
import { endAbsences } from './absence';
import { endLapsedApps } from './apps/end-lapsed';
import { dropChatAccounts } from './chat-accounts';
import { withdrawInvitations } from './invitations';
import { dropPasskeys } from './passkeys/remove';
import { withdrawSetupLink } from './setup-link';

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

export async function heldBy(tx: Transaction, tenant_id: string, email: string): Promise<Held | null> {
  const member = await tx.membership.findFirst({ where: { tenant_id, user: { email } } });
  return member && { roles: member.roles as Role[], groups: member.groups };
}

interface MemberChange extends Held {
  tenant_id: string;
  email: string;
  by_sso?: boolean;
  /** The time from which a voting right that they gain counts. With `operator`, all that they hold always has. */
  grantedAt: 'operator' | ((right: string) => Date | undefined);
}

export async function setMember(
  tx: Transaction,
  now: Date,
  { tenant_id, email, roles, groups, by_sso = false, grantedAt }: MemberChange,
): Promise<TenantChange<Member>> {
  await tx.user.createMany({ data: { id: newId('usr'), email, created_at: now }, skipDuplicates: true });
  const user = await lockAccount(tx, email);
  const user_id = user.id;
  const before = user.memberships.find((membership) => membership.tenant_id === tenant_id);
  const had = before ? votingRights({ roles: before.roles as Role[], groups: before.groups }) : [];
  const earlier = JSON.parse(before?.granted_at ?? '{}') as GrantedAt;
  const times = votingRights({ roles, groups }).map((right) => [
    right,
    grantedAt === 'operator' ? undefined : had.includes(right) ? earlier[right] : grantedAt(right),
  ]);
  const row = {
    roles,
    groups,
    by_sso,
    granted_at: JSON.stringify(Object.fromEntries(times)),
    removed_admins: grantedAt !== 'operator' && (before?.removed_admins ?? false),
  };
  const has_password = Boolean(before?.password_hash ?? user.password_hash);
  const value = { user_id, email, roles, groups, has_password, by_sso };
  if (before && same(before, { ...before, ...row })) return { events: [], value };

  await tx.membership.upsert({
    where: { tenant_id_user_id: { tenant_id, user_id } },
    create: { tenant_id, user_id, ...row },
    update: row,
  });
  if (roles.includes('admin') && !before?.roles.includes('admin')) {
    await withdrawSetupLink(tx);
    await tx.membership.updateMany({
      where: { tenant_id, removed_admins: true },
      data: { removed_admins: false },
    });
  }
  const lapsed = await endLapsedApps(tx, now, tenant_id, { user_id });
  return {
    events: [{ event_type: 'member_set', payload: { user_id, email, roles, groups } }, ...lapsed],
    value,
  };
}

/** Their tokens, sessions, apps and connections end too, so adding them again revives nothing. Their other keys stay. */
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
  await dropDevices(tx, where);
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
    ...(await endLapsedApps(tx, now, tenant_id, { user_id })),
    ...(await dropConnectionsOf(tx, tenant_id, user_id, 'Its owner was removed.')),
    ...(await dropChatAccounts(tx, where, email)),
    ...(await endAbsences(tx, { tenant_id, OR: [{ user_id }, { stand_in_id: user_id }] })),
    ...(await dropPasskeys(tx, now, where, 'Its owner was removed.')),
    ...(await withdrawInvitations(tx, { tenant_id, email })),
    { event_type: 'member_removed', payload: { user_id, email } },
  ];
}

/**
 * Runs a change that may take the admin role away. Only the operator may leave a tenant with no admin. An admin who
 * removes the last other one is marked, or removing the reviewers would be a way round review.
 */
export async function keepingAdmins<Value>(
  tx: Transaction,
  who: Staff,
  change: () => Promise<Value>,
): Promise<Value> {
  if (who.kind === 'operator') return change();
  const admins = { tenant_id: who.tenantId, roles: { has: 'admin' } };
  const others = () => tx.membership.count({ where: { ...admins, user_id: { not: who.userId } } });
  const before = await others();
  const value = await change();
  if ((await tx.membership.count({ where: admins })) === 0) {
    throw new GateError('wrong_state', 'That would leave the tenant with no admin. Make another one first.');
  }
  if (before > 0 && (await others()) === 0)
    await tx.membership.updateMany({ where: admins, data: { removed_admins: true } });
  return value;
}
