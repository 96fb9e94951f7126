import type { Enrolment } from '@/lib/domain/passkeys/enrolment';
import type { SealKey } from './keys';
import { isSignedBy } from './signing';

/** Whether one of the installation's signing keys vouches for it. */
export function isVouchedFor({ signature, ...said }: Enrolment, keys: SealKey[]): boolean {
  const key = keys.find(({ key_id }) => key_id === said.key_id);
  return (
    said.format === 'trisluice.passkey' && key !== undefined && isSignedBy(key.public_key, said, signature)
  );
}
