import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import type { Held } from '@/lib/domain/access';
import { email } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant, type TenantChange } from '@/lib/log/change-tenant';
import { holdAccessChange, type Waiting } from '@/lib/services/config/changes/hold-change';
import { service } from '@/lib/services/service';
import { Holding } from './fields';
import { withdrawInvitations } from './invitations';
import { heldBy } from './member';

const VALID_MS = 7 * 24 * 60 * 60_000;
export const Invite = Holding.extend({ email });

interface Opened {
  id: string;
  expires_at: string;
}

/** With `waiting`, the link works only once that change is confirmed. */
export type Invited = { email: string; link: string } & (Opened | { waiting: Waiting });

/** The answer is the only place where the link ever appears. An admin who holds it can join, so theirs is reviewed. */
export const invite = service('configure', async (gate, who, input: unknown): Promise<Invited> => {
  const { email, ...held } = parseInput(Invite, input);
  const [tenant_id, actor, token] = [who.tenantId, actorOf(who), newSecret('invitation')];
  const [link, secret_hash] = [`${gate.publicUrl}/invitation?token=${token}`, hashSecret(token)];
  return changeTenant<Invited>(gate, { tenantId: tenant_id, actor }, async (tx, now) => {
    if (await heldBy(tx, tenant_id, email))
      throw new GateError('already_exists', `${email} is a member already.`);
    if (who.kind === 'person') {
      const edit = { kind: 'invitation', name: email, before: null, after: held } as const;
      const { events, value: waiting } = await holdAccessChange(tx, now, who, edit, secret_hash);
      return { events, value: { email, link, waiting } };
    }
    const invitation = { tenant_id, email, ...held, secret_hash, invited_by: actor };
    const { events, value } = await openInvitation(tx, now, invitation);
    return { events, value: { email, link, ...value } };
  });
});

/** It replaces any earlier one for that address. */
export async function openInvitation(
  tx: Transaction,
  now: Date,
  invitation: Held & Record<'tenant_id' | 'email' | 'secret_hash' | 'invited_by', string>,
): Promise<TenantChange<Opened>> {
  const { tenant_id, email, roles, groups } = invitation;
  const replaced = await withdrawInvitations(tx, { tenant_id, email });
  const [id, expires_at] = [newId('inv'), new Date(now.getTime() + VALID_MS)];
  await tx.invitation.create({ data: { ...invitation, id, expires_at } });
  return {
    events: [
      ...replaced,
      { event_type: 'invitation_created', payload: { invitation_id: id, email, roles, groups } },
    ],
    value: { id, expires_at: expires_at.toISOString() },
  };
}
