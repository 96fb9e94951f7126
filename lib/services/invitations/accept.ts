import { z } from 'zod';
import { hashPassword, password, PASSWORD_CHARS } from '@/lib/auth/passwords';
import { hashSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Role } from '@/lib/core/vocabulary';
import { actorOf, can, type Person } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { setMember } from '@/lib/services/people/member';
import { provePassword } from '@/lib/services/sessions/prove-password';
const Accept = z.strictObject({ token: z.string(), password: z.string().max(PASSWORD_CHARS.max) });

const spent = () => new GateError('unauthenticated', 'This invitation was used, withdrawn, or has expired.');

/** An invitation is worth no more than its author's say: it lapses when they are no longer an admin. */
async function openInvitation(gate: Gate, token: string) {
  const invitation = await gate.db.prisma.invitation.findUnique({
    where: { secret_hash: hashSecret(token) },
  });
  if (!invitation || invitation.expires_at.getTime() <= gate.clock.now()) return undefined;
  const { people } = await gate.authorities.current(invitation.tenant_id);
  const stands = (person: Person) => actorOf(person) === invitation.invited_by && can(person, 'configure');
  return invitation.invited_by === 'operator' || [...people.values()].some(stands) ? invitation : undefined;
}

/** `has_account`: the address is in use in another tenant, so accepting takes its password and sets none. */
export async function inspectInvitation(gate: Gate, token: string) {
  const invitation = await openInvitation(gate, token);
  if (!invitation) return undefined;
  const { tenant_id: tenant, email, roles } = invitation;
  const has_account = (await gate.db.prisma.membership.count({ where: { user: { email } } })) > 0;
  return { tenant, email, roles: roles as Role[], has_account };
}

/** Whoever invites holds the link too, so the link alone must never open an account that exists. */
export async function acceptInvitation(gate: Gate, input: unknown): Promise<void> {
  const given = parseInput(Accept, input);
  const found = await inspectInvitation(gate, given.token);
  if (!found) throw spent();
  const { tenant: tenant_id, email, has_account } = found;
  if (has_account && !(await provePassword(gate, email, given.password))) {
    throw new GateError(
      'forbidden',
      `That is not the password of ${email}. If it has none, ask an admin to add you.`,
    );
  }
  const password_hash = has_account
    ? undefined
    : await hashPassword(parseInput(z.object({ password }), given).password);
  await changeTenant(gate, { tenantId: tenant_id, actor: `user:${email}` }, async (tx, now) => {
    const invitation = await tx.invitation.findUnique({ where: { secret_hash: hashSecret(given.token) } });
    if (!invitation || (await tx.membership.findFirst({ where: { tenant_id, user: { email } } })))
      throw spent();
    await tx.invitation.delete({ where: { id: invitation.id } });
    const { events } = await setMember(tx, now, {
      tenant_id,
      email,
      roles: invitation.roles as Role[],
      groups: invitation.groups,
      password_hash,
    });
    return {
      events: [
        { event_type: 'invitation_accepted', payload: { invitation_id: invitation.id, email } },
        ...events,
      ],
      value: undefined,
    };
  });
}
