import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import * as wire from '@/lib/core/wire';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';

const RevokeKey = z.strictObject({ id: wire.id });

export async function revokeKey(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<{ id: string; revoked_at: string }> {
  authorise(who, 'configure');
  const { id } = parseInput(RevokeKey, input);
  const where = { tenant_id: who.tenantId, id };
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const key = await tx.agentKey.findUnique({ where });
    // The id is not repeated: what was given may be the secret itself.
    if (!key) throw new GateError('not_found', 'No key has that id. "trisluice key list" shows the ids.');
    const value = { id, revoked_at: (key.revoked_at ?? now).toISOString() };
    if (key.revoked_at) return { events: [], value };
    await tx.agentKey.update({ where, data: { revoked_at: now } });
    return { events: [{ event_type: 'key_revoked', payload: { key_id: id } }], value };
  });
}
