import type { Assertion } from '@/lib/core/wire-passkeys';
import { clientDataOf } from '@/lib/domain/passkeys/assertion';
import { type Enrolment, fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import { relyingParty, type Signing } from '@/lib/domain/passkeys/relying-party';
import type { VoteSignature } from '@/lib/domain/passkeys/signed-vote';
import type { Person, Staff } from '@/lib/domain/permissions';
import { NOT_CONFIRMED, signatureRefused } from '@/lib/domain/run/signatures';
import { isVouchedFor } from '@/lib/proof/enrolment';
import type { Gate } from '@/lib/runtime/gate';
import { partyOf } from './challenges';

const confirmedOf = ({ tenantId, userId }: Person) => ({
  tenant_id: tenantId,
  user_id: userId,
  enrolment: { not: null },
});

export async function signingFor(gate: Gate, who: Staff): Promise<Signing> {
  const party = relyingParty(gate.publicUrl);
  if (!party || who.kind !== 'person') return { party, credential_ids: [] };
  const rows = await gate.db.prisma.passkey.findMany({ where: { ...confirmedOf(who), rp_id: party.rp_id } });
  return { party, credential_ids: rows.map(({ credential_id }) => credential_id) };
}

/**
 * The assertion with the enrolment of the passkey that it names. A row proves nothing: only the gate's signature
 * on the enrolment does. What the assertion signs is for the caller to check.
 */
export async function withEnrolment(
  gate: Gate,
  who: Person,
  { credential_id, ...assertion }: Assertion,
): Promise<VoteSignature> {
  const row = await gate.db.prisma.passkey.findFirst({ where: { ...confirmedOf(who), credential_id } });
  const enrolment = row?.enrolment ? (JSON.parse(row.enrolment) as Enrolment) : undefined;
  const own = enrolment && { ...enrolment, tenant_id: who.tenantId, user_id: who.userId, email: who.email };
  if (!own || fingerprintOf(own) !== row?.id || !isVouchedFor(own, (await gate.sealKeys.current()).keys))
    throw signatureRefused(NOT_CONFIRMED);
  if (clientDataOf(assertion).origin !== partyOf(gate).origin)
    throw signatureRefused('it was made on another site');
  return { ...assertion, enrolment: own };
}
