import { createPublicKey, type JsonWebKey } from 'node:crypto';

type Part = (label: number) => string;

/** By COSE algorithm (RFC 9053, RFC 8230): ES256, EdDSA and RS256. */
const FORMS: Record<number, (part: Part) => JsonWebKey> = {
  [-7]: (part) => ({ kty: 'EC', crv: 'P-256', x: part(-2), y: part(-3) }),
  [-8]: (part) => ({ kty: 'OKP', crv: 'Ed25519', x: part(-2) }),
  [-257]: (part) => ({ kty: 'RSA', n: part(-1), e: part(-2) }),
};
const ALGORITHM = 3;

export const ALGORITHMS = Object.keys(FORMS).map(Number);

/** The form that any crypto library reads, so that another verifier needs no CBOR. */
export async function spkiOf(coseKey: Uint8Array<ArrayBuffer>): Promise<string> {
  const { isoCBOR } = await import('@simplewebauthn/server/helpers');
  const cose = isoCBOR.decodeFirst<Map<number, unknown>>(coseKey);
  const form = FORMS[Number(cose.get(ALGORITHM))];
  if (!form) throw new Error('its algorithm is not supported');
  const key = form((label) => Buffer.from(cose.get(label) as Uint8Array).toString('base64url'));
  return createPublicKey({ key, format: 'jwk' })
    .export({ format: 'der', type: 'spki' })
    .toString('base64url');
}
