import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { Assertion } from '@/lib/core/wire-passkeys';
import type { Passkey } from '@/lib/db/generated/client';
import { clientDataOf } from '@/lib/domain/passkeys/assertion';
import type { Gate } from '@/lib/runtime/gate';
import { SESSION_SECONDS } from '@/lib/services/people/sign-in';
import { openService } from '@/lib/services/service';
import { challengedAt, newChallenge, partyOf } from './challenges';

const PURPOSE = 'sign in';

/** It names no account, so it tells nobody who has one. */
export const beginPasskeySignIn = openService('anyone', (gate: Gate) => newChallenge(gate, PURPOSE));

/** The authenticator's new count, if this is the passkey's answer. A count that goes back betrays a copy. */
async function counterAfter(gate: Gate, passkey: Passkey, given: Assertion, challenge: string) {
  const { origin, rp_id } = partyOf(gate);
  const { verifyAuthenticationResponse } = await import('@simplewebauthn/server');
  const { credential_id: id, client_data, authenticator_data, signature } = given;
  const result = await verifyAuthenticationResponse({
    response: {
      type: 'public-key',
      id,
      rawId: id,
      response: { clientDataJSON: client_data, authenticatorData: authenticator_data, signature },
      clientExtensionResults: {},
    },
    credential: {
      id,
      publicKey: Buffer.from(passkey.cose_key, 'base64url'),
      counter: Number(passkey.counter),
    },
    expectedChallenge: challenge,
    expectedOrigin: origin,
    expectedRPID: rp_id,
  }).catch(() => undefined);
  return result?.verified ? result.authenticationInfo.newCounter : undefined;
}

/** The new session's secret. Every refusal is the same `undefined`. */
export const signInWithPasskey = openService(
  'anyone',
  async (gate: Gate, input: unknown): Promise<string | undefined> => {
    const { data: given } = Assertion.strip().safeParse(input);
    if (!given) return undefined;
    const { prisma } = gate.db;
    const challenge = String(clientDataOf(given).challenge);
    const challenged_at = await challengedAt(gate, PURPOSE, challenge);
    const passkey = await prisma.passkey.findUnique({ where: { credential_id: given.credential_id } });
    if (!challenged_at || !passkey?.signs_in) return undefined;
    const counter = await counterAfter(gate, passkey, given, challenge);
    const { id, tenant_id, user_id } = passkey;
    const member = await prisma.membership.findFirst({ where: { tenant_id, user_id, by_sso: false } });
    if (counter === undefined || !member) return undefined;

    const [secret, now] = [newSecret('session'), new Date(gate.clock.now())];
    const { count } = await prisma.passkey.updateMany({
      where: { id, challenged_at: { lt: challenged_at } },
      data: { challenged_at, counter, last_used_at: now },
    });
    if (count === 0) return undefined;
    const expires_at = new Date(now.getTime() + SESSION_SECONDS * 1000);
    await prisma.session.deleteMany({ where: { user_id, expires_at: { lte: now } } });
    await prisma.session.create({
      data: {
        secret_hash: hashSecret(secret),
        tenant_id,
        user_id,
        passkey_id: id,
        created_at: now,
        expires_at,
      },
    });
    return secret;
  },
);
