import { z } from 'zod';
import { Hex32, isSignedBy, KeyId, keyIdOf, Signature, type Signer } from './signing';

/** One of an installation's signing keys. They form a line, and the last one is in use. */
export const SealKey = z.strictObject({
  format: z.literal('trisluice.key'),
  version: z.literal(1),
  number: z.int().positive(),
  key_id: KeyId,
  public_key: Hex32,
  previous_key: Hex32.nullable(),
  created_at: z.iso.datetime(),
  /** By this key. */
  signature: Signature,
  /** By the key before it. The first key has none, nor has one that replaced a lost key. */
  endorsement: Signature.nullable(),
});
export type SealKey = z.infer<typeof SealKey>;

export function makeKey(signer: Signer, created_at: string, previous?: SealKey, endorser?: Signer): SealKey {
  const statement = {
    format: 'trisluice.key' as const,
    version: 1 as const,
    number: (previous?.number ?? 0) + 1,
    key_id: signer.key_id,
    public_key: signer.public_key,
    previous_key: previous?.public_key ?? null,
    created_at,
  };
  return { ...statement, signature: signer.sign(statement), endorsement: endorser?.sign(statement) ?? null };
}

/** Why these are not one line of keys, if they are not. */
export function keyLineProblem(keys: SealKey[]): string | undefined {
  for (const [position, { signature, endorsement, ...key }] of keys.entries()) {
    const previous = keys[position - 1]?.public_key ?? null;
    if (key.number !== position + 1 || key.previous_key !== previous) {
      return `key ${key.key_id} does not follow the key before it`;
    }
    if (key.key_id !== keyIdOf(key.public_key) || !isSignedBy(key.public_key, key, signature)) {
      return `the record of key ${key.key_id} does not match its signature`;
    }
    if (endorsement && !(previous && isSignedBy(previous, key, endorsement))) {
      return `key ${key.key_id} is not vouched for by the key before it`;
    }
  }
  return undefined;
}

/**
 * Why trust in `publicKeys` does not reach the last key of a sound line, if it does not. It passes forwards by
 * endorsements. The last key then answers for all before it, since each key's record names its predecessor.
 */
export function trustProblem(keys: SealKey[], publicKeys: string[]): string | undefined {
  const trusted = keys.findLastIndex(({ public_key }) => publicKeys.includes(public_key));
  if (trusted === -1) {
    const given = publicKeys.map(keyIdOf).join(', ');
    return `the trusted key (${given}) is not among the keys that signed (${keys.map(({ key_id }) => key_id).join(', ')})`;
  }
  const unvouched = keys.slice(trusted + 1).find(({ endorsement }) => !endorsement);
  return unvouched && `key ${unvouched.key_id} replaced a lost key, so no trusted key vouches for it`;
}
