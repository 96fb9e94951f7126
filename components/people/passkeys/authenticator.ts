import type { PublicKeyCredentialCreationOptionsJSON } from '@simplewebauthn/browser';
import { GateError } from '@/lib/core/errors';
import type { Assertion } from '@/lib/core/wire-passkeys';
import type { Signing } from '@/lib/domain/passkeys/relying-party';

/** A browser does not say whether its user cancelled or has no such passkey, so that a site cannot probe for one. */
function unanswered(error: unknown): never {
  const isAdded = error instanceof Error && error.name === 'InvalidStateError';
  throw new GateError('passkey_refused', '', { device: isAdded ? 'added' : 'unanswered' });
}

export async function sign(challenge: string, { party, credential_ids }: Signing): Promise<Assertion> {
  const { startAuthentication } = await import('@simplewebauthn/browser');
  const allowCredentials = credential_ids.map((id) => ({ id, type: 'public-key' as const }));
  const { id, response } = await startAuthentication({
    optionsJSON: { challenge, rpId: party?.rp_id, allowCredentials, userVerification: 'required' },
  }).catch(unanswered);
  return {
    credential_id: id,
    authenticator_data: response.authenticatorData,
    client_data: response.clientDataJSON,
    signature: response.signature,
  };
}

export async function create(optionsJSON: PublicKeyCredentialCreationOptionsJSON) {
  const { startRegistration } = await import('@simplewebauthn/browser');
  const { id, response } = await startRegistration({ optionsJSON }).catch(unanswered);
  return { credential_id: id, client_data: response.clientDataJSON, attestation: response.attestationObject };
}
