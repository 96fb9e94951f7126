import { GateError } from '@/lib/core/errors';
import { canonicalJson } from '@/lib/core/hash';
import { parseInput } from '@/lib/core/parse-input';
import { Assertion } from '@/lib/core/wire-passkeys';
import type { Transaction } from '@/lib/db/database';
import type { ConfigChange, Passkey } from '@/lib/db/generated/client';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { assertionProblem, challengeOf } from '@/lib/domain/passkeys/assertion';
import { changeIdOf, type Enrolment, fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import type { Staff } from '@/lib/domain/permissions';
import { NOT_CONFIRMED, signatureRefused } from '@/lib/domain/run/signatures';
import type { Signer } from '@/lib/proof/signing';
import type { Gate } from '@/lib/runtime/gate';
import type { PasskeyEdit } from '@/lib/services/config/changes/hold-change';
import { withEnrolment } from './signing';

type Witness = Pick<Enrolment, 'confirmed_by' | 'confirmed_with'>;

export function confirmationChallenge(change_id: string): string {
  const statement = { format: 'trisluice.passkey-confirmation', version: 1, change_id };
  return challengeOf(statement);
}

/** An admin's session is a row, which the database's owner could write. So an admin's word is their signature. */
export async function witnessOf(
  gate: Gate,
  who: Staff,
  changeId: string,
  assertion: unknown,
): Promise<Witness> {
  if (who.kind === 'operator') return { confirmed_by: 'operator' };
  if (!assertion) {
    const message = `An admin confirms a passkey by signing with their own, in the console. The operator can too: trisluice change confirm ${changeId}`;
    throw new GateError('passkey_required', message);
  }
  const { enrolment, ...signed } = await withEnrolment(gate, who, parseInput(Assertion, assertion));
  const problem = assertionProblem(enrolment, confirmationChallenge(changeId), signed);
  if (problem) throw signatureRefused(problem);
  return { confirmed_by: who.email, confirmed_with: fingerprintOf(enrolment) };
}

/** The passkey that a change is about, if its key and its owner are those that the change's id stands for. */
export async function passkeyOfChange(
  tx: Transaction,
  { tenant_id, change_id, edits }: ConfigChange,
): Promise<Passkey> {
  const [{ name: email, after }] = JSON.parse(edits) as [PasskeyEdit];
  const passkey = await tx.passkey.findFirst({ where: { tenant_id, email, id: after.fingerprint } });
  if (passkey && fingerprintOf(passkey) === passkey.id && changeIdOf(passkey.id) === change_id)
    return passkey;
  throw new GateError(
    'config_conflict',
    'This is no longer the passkey that was put forward. Nothing was saved.',
  );
}

/** Inside `changeTenant`. */
export async function confirmPasskey(
  tx: Transaction,
  now: Date,
  change: ConfigChange,
  { signer, ...witness }: Witness & { signer: Signer },
): Promise<AdminEvent> {
  const { id, tenant_id, user_id, email, rp_id, public_key } = await passkeyOfChange(tx, change);
  if (witness.confirmed_with && !(await tx.passkey.findUnique({ where: { id: witness.confirmed_with } })))
    throw signatureRefused(NOT_CONFIRMED);
  const said = {
    format: 'trisluice.passkey' as const,
    version: 1 as const,
    ...{ tenant_id, user_id, email, rp_id, public_key },
    ...witness,
    confirmed_at: now.toISOString(),
    key_id: signer.key_id,
  };
  const enrolment = { ...said, signature: signer.sign(said) };
  await tx.passkey.update({ where: { id }, data: { enrolment: canonicalJson(enrolment) } });
  return { event_type: 'passkey_confirmed', payload: { passkey_id: id, user_id, enrolment } };
}
