import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { email, Holding } from '@/lib/services/people/fields';
import { withdrawInvitations } from './withdraw';

const VALID_MS = 7 * 24 * 60 * 60_000;
export const Invite = Holding.extend({ email });

/** The answer is the only place where the link ever appears. It replaces any earlier one for that address. */
export async function invite(gate: Gate, who: Staff, input: unknown) {
  authorise(who, 'configure');
  const invited = parseInput(Invite, input);
  const { email } = invited;
  const [tenant_id, actor, id, token] = [who.tenantId, actorOf(who), newId('inv'), newSecret('invitation')];
  return changeTenant(gate, { tenantId: tenant_id, actor }, async (tx, now) => {
    if (await tx.membership.findFirst({ where: { tenant_id, user: { email } } })) {
      throw new GateError('already_exists', `${email} is a member already.`);
    }
    const replaced = await withdrawInvitations(tx, { tenant_id, email });
    const expires_at = new Date(now.getTime() + VALID_MS);
    await tx.invitation.create({
      data: { ...invited, id, tenant_id, secret_hash: hashSecret(token), invited_by: actor, expires_at },
    });
    return {
      events: [...replaced, { event_type: 'invitation_created', payload: { invitation_id: id, ...invited } }],
      value: {
        id,
        email,
        link: `${gate.publicUrl}/invitation?token=${token}`,
        expires_at: expires_at.toISOString(),
      },
    };
  });
}
