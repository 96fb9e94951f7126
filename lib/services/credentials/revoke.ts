import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { SHARED } from '@/lib/domain/credentials/terms';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { Which } from './which';

/** The row stays, so that an owner's calls do not fall back on the shared credential. */
export async function revokeCredential(gate: Gate, who: Staff, input: unknown): Promise<{ name: string }> {
  authorise(who, 'configure');
  const { name, owner } = parseInput(Which, input);
  const actor = actorOf(who);
  return changeTenant(gate, { tenantId: who.tenantId, actor }, async (tx, set_at) => {
    // By account and not by membership: the owner may have been removed.
    const owner_user_id = owner && ((await tx.user.findUnique({ where: { email: owner } }))?.id ?? owner);
    const where = { tenant_id: who.tenantId, name, owner_id: owner_user_id ?? SHARED, sealed: { not: null } };
    const { count } = await tx.credential.updateMany({
      where,
      data: { sealed: null, version: { increment: 1 }, actor, set_at },
    });
    if (count === 0)
      throw new GateError('not_found', 'No such credential is set. "trisluice credential list" shows them.');
    return {
      events: [{ event_type: 'credential_revoked', payload: { name, owner_user_id } }],
      value: { name },
    };
  });
}
