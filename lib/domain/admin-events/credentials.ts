export interface CredentialPayloads {
  credential_revoked: { name: string };
}
