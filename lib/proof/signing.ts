import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { z } from 'zod';
import { canonicalJson, sha256 } from '@/lib/core/hash';

/** What comes before the 32 bytes of an Ed25519 key in its DER forms (RFC 8410). */
const SPKI_PREFIX = '302a300506032b6570032100';
const PKCS8_PREFIX = '302e020100300506032b657004220420';

export const Hex32 = z.string().regex(/^[0-9a-f]{64}$/, 'must be 64 lower-case hex digits');
export const Signature = z.string().regex(/^[0-9a-f]{128}$/, 'must be 128 lower-case hex digits');
export const KeyId = z.string().regex(/^[0-9a-f]{16}$/, 'must be 16 lower-case hex digits');

/** Every signed statement names its format, so that a signature over one kind never passes for another. */
type Statement = { format: string };

export interface Signer {
  key_id: string;
  /** The raw key, in hex. */
  public_key: string;
  sign(statement: Statement): string;
}

export function keyIdOf(publicKey: string): string {
  return sha256(publicKey).slice(0, 16);
}

/** `seed` is an Ed25519 private key: any 32 random bytes, in hex. */
export function signerOf(seed: string): Signer {
  const key = createPrivateKey({
    key: Buffer.from(PKCS8_PREFIX + seed, 'hex'),
    format: 'der',
    type: 'pkcs8',
  });
  const public_key = rawOf(createPublicKey(key));
  return {
    key_id: keyIdOf(public_key),
    public_key,
    sign: (statement) => sign(null, Buffer.from(canonicalJson(statement)), key).toString('hex'),
  };
}

export function isSignedBy(publicKey: string, statement: Statement, signature: string): boolean {
  try {
    return verify(
      null,
      Buffer.from(canonicalJson(statement)),
      keyOf(publicKey),
      Buffer.from(signature, 'hex'),
    );
  } catch {
    return false;
  }
}

export function publicKeyPem(publicKey: string): string {
  return keyOf(publicKey).export({ format: 'pem', type: 'spki' }).toString();
}

/** The raw form of a public key that is given in PEM or in hex, if it is an Ed25519 key. */
export function parsePublicKey(text: string): string | undefined {
  const hex = Hex32.safeParse(text.trim().toLowerCase());
  if (hex.success) return hex.data;
  if (!text.includes('BEGIN PUBLIC KEY')) return undefined;
  try {
    const key = createPublicKey(text);
    return key.asymmetricKeyType === 'ed25519' ? rawOf(key) : undefined;
  } catch {
    return undefined;
  }
}

function keyOf(publicKey: string): KeyObject {
  return createPublicKey({ key: Buffer.from(SPKI_PREFIX + publicKey, 'hex'), format: 'der', type: 'spki' });
}

function rawOf(key: KeyObject): string {
  return key.export({ format: 'der', type: 'spki' }).toString('hex').slice(SPKI_PREFIX.length);
}
