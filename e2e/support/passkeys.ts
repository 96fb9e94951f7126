import { generateKeyPairSync, hash, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';
import { relyingParty } from '@/lib/domain/passkeys/relying-party';
import { confirmChange } from '@/lib/services/config/changes/decide-change';
import { addPasskey, beginPasskey } from '@/lib/services/people/passkeys/add';
import { askToConfirmPasskey } from '@/lib/services/people/passkeys/ask-to-confirm';

const bytes = (text) => Buffer.from(text, 'base64url');
const text = (data) => Buffer.from(data).toString('base64url');
const sha256 = (data) => hash('sha256', data, 'buffer');

const KINDS = {
  ES256: [
    'ec',
    { namedCurve: 'P-256' },
    ({ x, y }) => [
      [1, 2],
      [3, -7],
      [-1, 1],
      [-2, bytes(x)],
      [-3, bytes(y)],
    ],
  ],
  EdDSA: [
    'ed25519',
    {},
    ({ x }) => [
      [1, 1],
      [3, -8],
      [-1, 6],
      [-2, bytes(x)],
    ],
  ],
  RS256: [
    'rsa',
    { modulusLength: 2048 },
    ({ n, e }) => [
      [1, 3],
      [3, -257],
      [-1, bytes(n)],
      [-2, bytes(e)],
    ],
  ],
};

/** An authenticator in software, for the tests that need no browser. Like a synced passkey, it counts nothing. */
export function softPasskey({ publicUrl }, kind = 'ES256') {
  const [type, options, coseOf] = KINDS[kind];
  const { publicKey, privateKey } = generateKeyPairSync(type, options);
  const party = relyingParty(publicUrl);
  const id = randomBytes(16);
  const head = (flags) => Buffer.concat([sha256(party.rp_id), Buffer.from([flags, 0, 0, 0, 0])]);
  const clientData = (type, challenge, origin = party.origin) =>
    text(JSON.stringify({ type, challenge, origin }));
  return {
    credential_id: text(id),
    public_key: text(publicKey.export({ format: 'der', type: 'spki' })),
    create(challenge, fmt = 'none') {
      const cose = isoCBOR.encode(new Map(coseOf(publicKey.export({ format: 'jwk' }))));
      const authData = Buffer.concat([head(0x45), Buffer.alloc(16), Buffer.from([0, id.length]), id, cose]);
      const attestation = isoCBOR.encode(new Map(Object.entries({ fmt, attStmt: new Map(), authData })));
      return {
        credential_id: text(id),
        client_data: clientData('webauthn.create', challenge),
        attestation: text(attestation),
      };
    },
    sign(challenge, { flags = 0x05, origin } = {}) {
      const [data, client_data] = [head(flags), clientData('webauthn.get', challenge, origin)];
      const signed = Buffer.concat([data, sha256(bytes(client_data))]);
      const signature = text(sign(kind === 'EdDSA' ? null : 'sha256', signed, privateKey));
      return { credential_id: text(id), authenticator_data: text(data), client_data, signature };
    },
  };
}

export async function addedPasskey(gate, who, kind?) {
  const device = softPasskey(gate, kind);
  const { challenge } = await beginPasskey(gate, who);
  return { ...device, ...(await addPasskey(gate, who, { name: 'Phone', ...device.create(challenge) })) };
}

export async function confirmedPasskey(gate, who, kind?) {
  const passkey = await addedPasskey(gate, who, kind);
  const { change_id } = passkey.change_id
    ? passkey
    : await askToConfirmPasskey(gate, who, { id: passkey.id });
  await confirmChange(gate, { kind: 'operator', tenantId: who.tenantId }, change_id);
  return passkey;
}
