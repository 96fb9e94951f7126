import { parseInput } from '@/lib/core/parse-input';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { ByEmail } from './fields';
import { lockAccount, memberId } from './member';

/** Their tokens and sessions end too, so that adding them again revives nothing. Keys that they own stay. */
export async function removeUser(gate: Gate, who: Staff, input: unknown): Promise<{ email: string }> {
  authorise(who, 'configure');
  const { email } = parseInput(ByEmail, input);
  const tenant_id = who.tenantId;
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
    const user_id = await memberId(tx, tenant_id, email);
    const { memberships } = await lockAccount(tx, email);
    const where = { tenant_id, user_id };
    await tx.membership.deleteMany({ where });
    await tx.session.deleteMany({ where });
    // The row stays, because the log names its id. A password left on it would open the next tenant to add them.
    if (memberships.length === 1) {
      await tx.user.update({ where: { id: user_id }, data: { password_hash: null } });
    }
    const tokens = await tx.personToken.updateManyAndReturn({
      where: { ...where, revoked_at: null },
      data: { revoked_at: now },
    });
    const events: AdminEvent[] = [
      ...tokens.map(({ id }): AdminEvent => ({ event_type: 'token_revoked', payload: { token_id: id } })),
      { event_type: 'member_removed', payload: { user_id, email } },
    ];
    return { events, value: { email } };
  });
}
