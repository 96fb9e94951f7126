import { GateError } from '@/lib/core/errors';
import type { List } from '@/lib/core/wire';
import { readKeys } from '@/lib/log/seals/read-seals';
import type { SealKey } from '@/lib/proof/keys';
import { publicKeyPem } from '@/lib/proof/signing';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

export type SealKeyItem = SealKey & { pem: string };

const present = (key: SealKey): SealKeyItem => ({ ...key, pem: publicKeyPem(key.public_key) });

/** Oldest first. The last is in use. */
export async function listSealKeys(gate: Gate, who: Staff): Promise<List<SealKeyItem>> {
  authorise(who, 'audit');
  return { items: (await readKeys(gate.db)).map(present), next_cursor: null };
}

export async function rotateSealKey(gate: Gate, who: Staff): Promise<SealKeyItem> {
  if (who.kind !== 'operator')
    throw new GateError('forbidden', 'The key signs for every tenant, so only the operator may rotate it.');
  return present(await gate.keyring.rotate());
}
