import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { id } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import type { Passkey } from '@/lib/db/generated/client';
import { changeIdOf } from '@/lib/domain/passkeys/enrolment';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { holdChange, PASSKEY } from '@/lib/services/config/changes/hold-change';
import { service } from '@/lib/services/service';

export const ByPasskey = z.strictObject({ id });

export const noSuchPasskey = () => new GateError('not_found', 'There is no such passkey.');

export async function holdPasskey(
  tx: Transaction,
  now: Date,
  who: Person,
  passkey: Pick<Passkey, 'id' | 'name'>,
) {
  const change_id = changeIdOf(passkey.id);
  if (await tx.configChange.findFirst({ where: { tenant_id: who.tenantId, change_id } }))
    throw new GateError(
      'already_exists',
      'This passkey has been put forward before. Remove it, and add another.',
    );
  const after = { name: passkey.name, fingerprint: passkey.id };
  return holdChange(tx, now, who, {
    change_id,
    diff: [{ kind: PASSKEY, name: who.email, before: null, after }],
    changes: [`passkey ${passkey.id} signs for ${who.email}`],
    source: PASSKEY,
    waits_for: 'admin',
  });
}

/** Opens the change that lets one of the caller's passkeys sign votes. */
export const askToConfirmPasskey = service('person', (gate, who, input: unknown) => {
  const where = { ...parseInput(ByPasskey, input), tenant_id: who.tenantId, user_id: who.userId };
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const passkey = await tx.passkey.findFirst({ where });
    if (!passkey) throw noSuchPasskey();
    return holdPasskey(tx, now, who, passkey);
  });
});
