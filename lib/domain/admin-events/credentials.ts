import type { Terms } from '@/lib/domain/credentials/terms';

/** No event holds a value, or anything from which one could be guessed. */
export interface CredentialPayloads {
  credential_set: { name: string; owner_user_id?: string; version: number; terms: Terms };
  credential_revoked: { name: string; owner_user_id?: string };
}
