import { z } from 'zod';

export const base64url = (most: number) =>
  z
    .string()
    .max(most)
    .regex(/^[\w-]+$/, 'must be base64url');

/** WebAuthn's answer to a challenge. The bounds leave room for the longest credential id, and for RSA. */
export const Assertion = z.strictObject({
  credential_id: base64url(1_364),
  authenticator_data: base64url(2_000),
  client_data: base64url(2_000),
  signature: base64url(2_000),
});
export type Assertion = z.infer<typeof Assertion>;
