import { createPublicKey, hash, verify } from 'node:crypto';
import { canonicalJson } from '@/lib/core/hash';
import type { Assertion } from '@/lib/core/wire-passkeys';
import type { OwnedKey } from './enrolment';

/** In the byte that follows the relying party's hash: someone was present, and the device checked who. */
const PRESENT_AND_VERIFIED = 0b101;

const bytes = (base64url: string) => Buffer.from(base64url, 'base64url');
const sha256 = (data: string | Buffer) => hash('sha256', data, 'buffer');

/** Every statement names its format, so that a signature over one kind never passes for another. */
export function challengeOf(statement: { format: string }): string {
  return sha256(canonicalJson(statement)).toString('base64url');
}

export function clientDataOf({ client_data }: Pick<Assertion, 'client_data'>): Record<string, unknown> {
  try {
    return { ...(JSON.parse(bytes(client_data).toString()) as object) };
  } catch {
    return {};
  }
}

/**
 * Why this is not that key's answer to `challenge`, if it is not. The pure core and an offline reader both ask, and
 * neither can wait for a promise, so it does not go through the WebAuthn library.
 */
export function assertionProblem(
  key: Pick<OwnedKey, 'rp_id' | 'public_key'>,
  challenge: string,
  assertion: Omit<Assertion, 'credential_id'>,
): string | undefined {
  const client = clientDataOf(assertion);
  const data = bytes(assertion.authenticator_data);
  if (client.type !== 'webauthn.get' || client.challenge !== challenge) return 'it signs something else';
  const host = URL.parse(String(client.origin))?.hostname;
  if (client.crossOrigin || host !== key.rp_id || !data.subarray(0, 32).equals(sha256(key.rp_id)))
    return 'it was made on another site';
  if (((data[32] ?? 0) & PRESENT_AND_VERIFIED) !== PRESENT_AND_VERIFIED)
    return 'the device did not check who was using it';
  const signed = Buffer.concat([data, sha256(bytes(assertion.client_data))]);
  return isSignedBy(key.public_key, signed, assertion.signature)
    ? undefined
    : 'it does not match the passkey';
}

function isSignedBy(publicKey: string, signed: Buffer, signature: string): boolean {
  try {
    const key = createPublicKey({ key: bytes(publicKey), format: 'der', type: 'spki' });
    return verify(key.asymmetricKeyType === 'ed25519' ? null : 'sha256', signed, key, bytes(signature));
  } catch {
    return false;
  }
}
