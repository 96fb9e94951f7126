import { z } from 'zod';
import { hashPassword, password, PASSWORD_CHARS } from '@/lib/auth/passwords';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { provePassword } from '@/lib/services/sessions/prove-password';
const ChangePassword = z.strictObject({ current: z.string().max(PASSWORD_CHARS.max), password });

/** Every session of theirs ends, in every tenant. Each tenant's chain records it, since one password opens them all. */
export async function changePassword(gate: Gate, who: Person, input: unknown): Promise<void> {
  const given = parseInput(ChangePassword, input);
  const user = await provePassword(gate, who.email, given.current);
  if (!user) {
    const message = 'That is not your present password. After many wrong tries, wait five minutes.';
    throw new GateError('invalid_request', message, { issues: [{ path: ['current'], message }] });
  }
  const password_hash = await hashPassword(given.password);
  const actor = actorOf(who);
  const events: AdminEvent[] = [{ event_type: 'password_set', payload: { user_id: user.id } }];
  await changeTenant(gate, { tenantId: who.tenantId, actor }, async (tx) => {
    const { count } = await tx.user.updateMany({
      where: { id: user.id, password_hash: user.password_hash },
      data: { password_hash },
    });
    if (count === 0) throw new GateError('wrong_state', 'Your password was changed meanwhile.');
    await tx.session.deleteMany({ where: { user_id: user.id } });
    return { events, value: undefined };
  });
  for (const { tenant_id: tenantId } of user.memberships) {
    if (tenantId !== who.tenantId)
      await changeTenant(gate, { tenantId, actor }, async () => ({ events, value: undefined }));
  }
}
