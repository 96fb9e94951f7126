import { newSecret } from '@/lib/auth/secrets';
import type { Gate } from '@/lib/runtime/gate';
import { adminExists, storeSetupLink } from './link';

/** The link that makes the first admin, while there is none. It replaces any earlier link. */
export async function createSetupLink(gate: Gate): Promise<string | undefined> {
  if (await adminExists(gate.db.prisma)) return undefined;
  const token = newSecret('setup');
  await storeSetupLink(gate.db.prisma, token);
  return `${gate.publicUrl}/setup?token=${token}`;
}
