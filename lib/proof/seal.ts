import { z } from 'zod';
import { canonicalJson, digestOf } from '@/lib/core/hash';
import type { SealKey } from './keys';
import { isIncluded, leafHash, type TreeHead } from './merkle';
import { Hex32, isSignedBy, KeyId, Signature, type Signer } from './signing';

/** A stream's head, as it once was. */
export interface Leaf {
  tenant_id: string;
  stream_id: string;
  seq: number;
  hash: string;
}

export function hashLeaf({ tenant_id, stream_id, seq, hash }: Leaf): string {
  return leafHash(canonicalJson([tenant_id, stream_id, seq, hash]));
}

/** The signed root of a tenant's tree. Each tenant has its own, so a proof tells nothing of any other. */
export const Seal = z.strictObject({
  format: z.literal('trisluice.seal'),
  version: z.literal(1),
  tenant_id: z.string().regex(/^[\w.-]{1,64}$/, 'must be a tenant’s name'),
  number: z.int32().positive(),
  size: z.int().positive(),
  root: Hex32,
  /** The digest of the seal before it. */
  previous: Hex32.nullable(),
  sealed_at: z.iso.datetime(),
  key_id: KeyId,
  signature: Signature,
});
export type Seal = z.infer<typeof Seal>;

export function makeSeal(
  signer: Signer,
  { tenant_id, sealed_at }: Pick<Seal, 'tenant_id' | 'sealed_at'>,
  { size, root }: TreeHead,
  previous: Seal | undefined,
): Seal {
  const statement = {
    format: 'trisluice.seal' as const,
    version: 1 as const,
    tenant_id,
    number: (previous?.number ?? 0) + 1,
    size,
    root,
    previous: previous ? digestOf(previous) : null,
    sealed_at,
    key_id: signer.key_id,
  };
  return { ...statement, signature: signer.sign(statement) };
}

export function signatureProblem({ signature, ...seal }: Seal, keys: SealKey[]): string | undefined {
  const key = keys.find(({ key_id }) => key_id === seal.key_id);
  if (!key) return `seal ${seal.number} is signed by an unknown key, ${seal.key_id}`;
  return isSignedBy(key.public_key, seal, signature)
    ? undefined
    : `seal ${seal.number} does not match its signature`;
}

/** Where a leaf is in a seal's tree, and the hashes that lead from it to the root. */
export const Inclusion = z.strictObject({ index: z.int().nonnegative(), path: z.array(Hex32).max(64) });
export type Inclusion = z.infer<typeof Inclusion>;

export function isSealed(leaf: Leaf, { index, path }: Inclusion, seal: Seal): boolean {
  return leaf.tenant_id === seal.tenant_id && isIncluded(hashLeaf(leaf), index, path, seal);
}

/** Leaves out each seal that a later one of `seals` names as its predecessor: checking that one checks it too. */
export function latestOf(seals: Seal[]): Seal[] {
  const byDigest = new Map(seals.map((seal) => [digestOf(seal), seal]));
  for (const { previous } of seals) if (previous) byDigest.delete(previous);
  return [...byDigest.values()];
}
