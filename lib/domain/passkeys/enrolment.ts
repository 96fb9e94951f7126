import { digestOf } from '@/lib/core/hash';

/** Whose a passkey is. `public_key` is its SubjectPublicKeyInfo, in base64url. */
export interface OwnedKey {
  tenant_id: string;
  user_id: string;
  email: string;
  rp_id: string;
  public_key: string;
}

/**
 * The gate's word, under its signing key, that a passkey was confirmed as one person's. It is a stored format. The
 * gate gives it only on a word that the database cannot fake: the operator's token, or another confirmed passkey.
 */
export interface Enrolment extends OwnedKey {
  format: 'trisluice.passkey';
  version: 1;
  /** `operator`, or the admin's address and the fingerprint of the passkey that they signed with. */
  confirmed_by: string;
  confirmed_with?: string;
  confirmed_at: string;
  key_id: string;
  signature: string;
}

/** A passkey's id. It covers the owner too, so whoever checks it has checked both. */
export function fingerprintOf({ tenant_id, user_id, email, rp_id, public_key }: OwnedKey): string {
  return digestOf({ tenant_id, user_id, email, rp_id, public_key }).slice(0, 32);
}

/** So whoever confirms a change by its id confirms that key for that person, whatever its row is made to say. */
export const changeIdOf = (fingerprint: string) => `chg_${fingerprint}`;
