import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { ByEmail } from '@/lib/services/people/fields';

export async function withdrawInvitations(
  tx: Transaction,
  where: { tenant_id: string; email: string },
): Promise<AdminEvent[]> {
  const open = await tx.invitation.findMany({ where });
  await tx.invitation.deleteMany({ where });
  return open.map(({ id, email }) => ({
    event_type: 'invitation_withdrawn',
    payload: { invitation_id: id, email },
  }));
}

export async function withdrawInvitation(gate: Gate, who: Staff, input: unknown): Promise<{ email: string }> {
  authorise(who, 'configure');
  const { email } = parseInput(ByEmail, input);
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
    const events = await withdrawInvitations(tx, { tenant_id: who.tenantId, email });
    if (events.length === 0) throw new GateError('not_found', `${email} has no open invitation.`);
    return { events, value: { email } };
  });
}
