import { z } from 'zod';
import { GateError, messageOf } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { Assertion, base64url } from '@/lib/core/wire-passkeys';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import { actorOf, can, type Person } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { memberId } from '@/lib/services/people/member';
import { service } from '@/lib/services/service';
import { holdPasskey } from './ask-to-confirm';
import { CHALLENGE_MS, challengedAt, newChallenge, partyOf } from './challenges';
import { ALGORITHMS, spkiOf } from './public-key';

const purposeFor = ({ tenantId, userId }: Person) => `add ${tenantId} ${userId}`;

export const beginPasskey = service('person', async (gate, who) => {
  const { rp_id } = partyOf(gate);
  const held = await gate.db.prisma.passkey.findMany({
    where: { tenant_id: who.tenantId, user_id: who.userId },
  });
  const { generateRegistrationOptions } = await import('@simplewebauthn/server');
  return generateRegistrationOptions({
    rpName: 'Trisluice',
    rpID: rp_id,
    // A device keeps one passkey for each handle, and each tenant needs its own.
    userID: Buffer.from(digestOf([who.tenantId, who.userId]), 'hex'),
    userName: `${who.email} (${who.tenantId})`,
    challenge: Buffer.from(await newChallenge(gate, purposeFor(who)), 'base64url'),
    timeout: CHALLENGE_MS,
    excludeCredentials: held.map(({ credential_id }) => ({ id: credential_id })),
    authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
    supportedAlgorithmIDs: ALGORITHMS,
  });
});

const AddPasskey = Assertion.pick({ credential_id: true, client_data: true }).extend({
  name: z
    .string()
    .trim()
    .min(1)
    .max(60)
    .regex(/^\P{C}+$/u),
  attestation: base64url(16_000),
});

async function readCredential(gate: Gate, who: Person, given: z.output<typeof AddPasskey>) {
  const { origin, rp_id } = partyOf(gate);
  const { verifyRegistrationResponse } = await import('@simplewebauthn/server');
  const { isoBase64URL, decodeAttestationObject } = await import('@simplewebauthn/server/helpers');
  try {
    // Checking a maker's certificate would have the library fetch its revocation list, from an address that the
    // browser chose. The gate asks for no certificate.
    const attestation = decodeAttestationObject(isoBase64URL.toBuffer(given.attestation));
    if (!['none', 'packed'].includes(attestation.get('fmt')) || attestation.get('attStmt').get('x5c'))
      throw new Error('it comes with a maker’s certificate, which was not asked for');
    const { registrationInfo } = await verifyRegistrationResponse({
      response: {
        type: 'public-key',
        id: given.credential_id,
        rawId: given.credential_id,
        response: { clientDataJSON: given.client_data, attestationObject: given.attestation },
        clientExtensionResults: {},
      },
      expectedChallenge: async (challenge) =>
        (await challengedAt(gate, purposeFor(who), challenge)) !== undefined,
      expectedOrigin: origin,
      expectedRPID: rp_id,
      supportedAlgorithmIDs: ALGORITHMS,
    });
    if (!registrationInfo) throw new Error('its signature is not valid');
    const { id: credential_id, publicKey, counter } = registrationInfo.credential;
    const cose_key = Buffer.from(publicKey).toString('base64url');
    return { rp_id, credential_id, cose_key, public_key: await spkiOf(publicKey), counter };
  } catch (error) {
    throw new GateError('passkey_refused', `The passkey was not added: ${messageOf(error)}`);
  }
}

/** It signs in at once. Where a tool asks for signatures, it is also put forward to be confirmed. */
export const addPasskey = service(
  'person',
  async (gate, who, input: unknown): Promise<{ id: string; change_id?: string }> => {
    const given = parseInput(AddPasskey, input);
    const credential = await readCredential(gate, who, given);
    const owner = { tenant_id: who.tenantId, user_id: who.userId };
    const key = { ...owner, email: who.email, ...credential };
    const id = fingerprintOf(key);
    const { policy } = await gate.authorities.current(who.tenantId);
    const isNeeded =
      (can(who, 'decide') || can(who, 'configure')) &&
      policy.config.tools.some(({ approval_policy }) => approval_policy.passkey);

    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
      await memberId(tx, who.tenantId, who.email);
      if ((await tx.passkey.count({ where: owner })) >= LIMITS.passkeysPerPerson)
        throw new GateError(
          'wrong_state',
          `You have ${LIMITS.passkeysPerPerson} passkeys. Remove one first.`,
        );
      const { by, given_by, given_at } = who.signIn ?? {};
      const { name } = given;
      const origin = { signs_in: by !== 'sso', given_by, given_at };
      const data = { id, name, ...key, ...origin, created_at: now, challenged_at: new Date(0) };
      if ((await tx.passkey.createMany({ data, skipDuplicates: true })).count === 0)
        throw new GateError('already_exists', 'That passkey has been added already.');
      const { user_id, rp_id, public_key } = key;
      const added: AdminEvent = {
        event_type: 'passkey_added',
        payload: { passkey_id: id, user_id, name, rp_id, public_key },
      };
      const held = isNeeded ? await holdPasskey(tx, now, who, data) : undefined;
      return { events: [added, ...(held?.events ?? [])], value: { id, change_id: held?.value.change_id } };
    });
  },
);
