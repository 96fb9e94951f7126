import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import type { Prisma } from '@/lib/db/generated/client';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { changeIdOf } from '@/lib/domain/passkeys/enrolment';
import { actorOf, authorise } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { service } from '@/lib/services/service';
import { ByPasskey, noSuchPasskey } from './ask-to-confirm';

/** Inside `changeTenant`. The sessions that they opened end, and a change that waits for one is withdrawn. */
export async function dropPasskeys(
  tx: Transaction,
  now: Date,
  where: Prisma.PasskeyWhereInput & { tenant_id: string },
  reason?: string,
): Promise<AdminEvent[]> {
  const events: AdminEvent[] = [];
  for (const { id, tenant_id, user_id, email } of await tx.passkey.findMany({ where })) {
    await tx.passkey.delete({ where: { id } });
    await tx.session.deleteMany({ where: { user_id, passkey_id: id } });
    const change = { change_id: changeIdOf(id), status: 'withdrawn' } as const;
    const { count } = await tx.configChange.updateMany({
      where: { tenant_id, change_id: change.change_id, status: 'waiting' },
      data: { status: change.status, closed_at: now, closed_by: email },
    });
    if (count > 0) events.push({ event_type: 'change_closed', payload: change });
    events.push({ event_type: 'passkey_removed', payload: { passkey_id: id, user_id, reason } });
  }
  return events;
}

/** One's own, or for an admin anyone's. It only takes away, so it waits for nobody. */
export const removePasskey = service('staff', (gate, who, input: unknown): Promise<{ id: string }> => {
  const { id } = parseInput(ByPasskey, input);
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const where = { tenant_id: who.tenantId, id };
    const passkey = await tx.passkey.findFirst({ where });
    if (who.kind !== 'person' || passkey?.user_id !== who.userId) authorise(who, 'configure');
    const events = await dropPasskeys(tx, now, where);
    if (events.length === 0) throw noSuchPasskey();
    return { events, value: { id } };
  });
});
