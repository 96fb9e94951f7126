import { hashPassword, password } from '@/lib/auth/passwords';
import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import { beyond, givesASay, type Held } from '@/lib/domain/access';
import { email } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant, type TenantChange } from '@/lib/log/change-tenant';
import { holdAccessChange, type Waiting } from '@/lib/services/config/changes/hold-change';
import { dropConnectionsOf } from '@/lib/services/config/connections/drop';
import { service } from '@/lib/services/service';
import { ByEmail, Holding, requireAsSeen, seen } from './fields';
import { heldBy, keepingAdmins, type Member, removeMember, setMember } from './member';
import { dropPasskeys } from './passkeys/remove';
import { setAccountPassword, setTenantPassword } from './passwords';

export const AddUser = Holding.extend({
  email,
  password: password.optional(),
  /** Used only for someone who has no password that opens this tenant. */
  initial_password: password.optional(),
  seen,
});

/** With `waiting`, nothing has changed yet. */
export type AddedUser = (Member | { email: string; waiting: Waiting }) & {
  /** What they held, and do not hold after the change. */
  removed: Held;
  sets_password: boolean;
};

interface Grant extends Held {
  tenant_id: string;
  email: string;
  password_hash?: string;
  /** The actor who asked for it. */
  by: string;
}

/** For someone who is a user already, it replaces their roles and groups, and SSO rules no longer set them. */
export const addUser = service('configure', async (gate, who, input: unknown): Promise<AddedUser> => {
  const { email, roles, groups, password, initial_password, seen } = parseInput(AddUser, input);
  const offered = password ?? initial_password;
  const hash = offered && (await hashPassword(offered));
  const [tenant_id, by] = [who.tenantId, actorOf(who)];
  return changeTenant<AddedUser>(gate, { tenantId: tenant_id, actor: by }, async (tx, now) => {
    const before = await heldBy(tx, tenant_id, email);
    requireAsSeen(email, seen, before);
    const after = { roles, groups };
    // A password that an admin did not ask for must not hold up what they take away.
    const mayStart = who.kind === 'operator' || !before;
    const password_hash =
      password || (mayStart && !(await hasPassword(tx, tenant_id, email))) ? hash : undefined;
    const said = { removed: beyond(before, after), sets_password: Boolean(password_hash) };

    // An auditor's password is reviewed too, since a role that is given later would make it a vote.
    if (who.kind === 'person' && (givesASay(before, after) || password_hash)) {
      const asked = { ...after, ...(password_hash && { password: `set by ${who.email}` }) };
      const edit = { kind: 'member', name: email, before, after: asked } as const;
      const { events, value: waiting } = await holdAccessChange(tx, now, who, edit, password_hash);
      return { events, value: { email, waiting, ...said } };
    }
    const grant = { tenant_id, email, ...after, password_hash, by };
    const { events, value } = await keepingAdmins(tx, who, () =>
      grantMember(tx, now, grant, { replace: Boolean(password) }),
    );
    return { events, value: { ...value, ...said } };
  });
});

async function hasPassword(tx: Transaction, tenant_id: string, email: string): Promise<boolean> {
  const set = { password_hash: { not: null } };
  const where = { email, OR: [set, { memberships: { some: { tenant_id, ...set } } }] };
  return (await tx.user.count({ where })) > 0;
}

export async function grantMember(
  tx: Transaction,
  now: Date,
  { password_hash, by, ...member }: Grant,
  options = { replace: true },
): Promise<TenantChange<Member>> {
  const byOperator = by === 'operator';
  const set = await setMember(tx, now, { ...member, grantedAt: byOperator ? 'operator' : () => now });
  if (!password_hash) return set;
  const { user_id } = set.value;
  const event = byOperator
    ? await setAccountPassword(tx, user_id, password_hash, options)
    : await setTenantPassword(
        tx,
        now,
        { tenant_id: member.tenant_id, user_id },
        { password_hash, given_by: by },
      );
  const why = 'An admin set its owner’s password.';
  const dropped = byOperator ? [] : await dropConnectionsOf(tx, member.tenant_id, user_id, why);
  // Whoever had the old password may have added one.
  const unconfirmed = { tenant_id: member.tenant_id, user_id, enrolment: null };
  dropped.push(...(await dropPasskeys(tx, now, unconfirmed, 'Its owner was given a new password.')));
  return { events: [...set.events, event, ...dropped], value: { ...set.value, has_password: true } };
}

export const removeUser = service(
  'configure',
  async (gate, who, input: unknown): Promise<{ email: string }> => {
    const { email } = parseInput(ByEmail, input);
    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
      const events = await keepingAdmins(tx, who, () => removeMember(tx, now, who.tenantId, email));
      return { events, value: { email } };
    });
  },
);
