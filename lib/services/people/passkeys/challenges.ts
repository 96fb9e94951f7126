import { createHmac, timingSafeEqual } from 'node:crypto';
import { GateError } from '@/lib/core/errors';
import { randomHex } from '@/lib/core/ids';
import { relyingParty, type RelyingParty } from '@/lib/domain/passkeys/relying-party';
import type { Gate } from '@/lib/runtime/gate';
import { signingSecret } from '@/lib/services/people/sessions';

export const CHALLENGE_MS = 5 * 60_000;

export function partyOf({ publicUrl }: Gate): RelyingParty {
  const party = relyingParty(publicUrl);
  if (party) return party;
  const message = `Passkeys need a host name and HTTPS, and this gate’s public address is ${publicUrl}.`;
  throw new GateError('wrong_state', message);
}

async function tagged(gate: Gate, purpose: string, madeMs: string, nonce: string): Promise<Buffer> {
  const tag = createHmac('sha256', await signingSecret(gate))
    .update(JSON.stringify(['passkey challenge', purpose, madeMs, nonce]))
    .digest('hex');
  return Buffer.from([madeMs, nonce, tag].join('.'));
}

/** It carries its own proof, so any node can check it, and a visitor who is not signed in causes no write. */
export async function newChallenge(gate: Gate, purpose: string): Promise<string> {
  return (await tagged(gate, purpose, String(Math.floor(gate.clock.now())), randomHex(16))).toString(
    'base64url',
  );
}

/** When the gate made it, if it did so lately and for this purpose. */
export async function challengedAt(
  gate: Gate,
  purpose: string,
  challenge: string,
): Promise<Date | undefined> {
  const given = Buffer.from(challenge, 'base64url');
  const [madeMs = '', nonce = ''] = given.toString().split('.');
  const own = await tagged(gate, purpose, madeMs, nonce);
  if (given.length !== own.length || !timingSafeEqual(given, own)) return undefined;
  return gate.clock.now() - Number(madeMs) < CHALLENGE_MS ? new Date(Number(madeMs)) : undefined;
}
