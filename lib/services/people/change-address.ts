import type { Membership, User } from '@/lib/db/generated/client';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { dropPasskeys } from './passkeys/remove';

/** Gives an account its new address, and says so in each of its tenants. Votes, keys and roles go by its id, and stay. */
export async function changeAddress(
  gate: Gate,
  user: User & { memberships: Membership[] },
  email: string,
): Promise<void> {
  const { id: user_id, email: former_email } = user;
  for (const { tenant_id } of user.memberships) {
    await changeTenant(gate, { tenantId: tenant_id, actor: 'gate' }, async (tx, now) => {
      // An account that was removed everywhere is kept for the log's sake, but need not hold on to its address.
      const former = await tx.user.findFirst({ where: { email, memberships: { none: {} } } });
      if (former)
        await tx.user.update({ where: { id: former.id }, data: { email: `${email} (${former.id})` } });
      await tx.user.update({ where: { id: user_id }, data: { email } });
      await tx.invitation.updateMany({
        where: { tenant_id, invited_by: `user:${former_email}` },
        data: { invited_by: `user:${email}` },
      });
      // A passkey is confirmed for an address, since that is what a reader of the log goes by.
      const dropped = await dropPasskeys(tx, now, { tenant_id, user_id }, 'Its owner’s address changed.');
      return {
        events: [{ event_type: 'member_renamed', payload: { user_id, email, former_email } }, ...dropped],
        value: undefined,
      };
    });
  }
}
