import { hashSecret } from '@/lib/auth/secrets';
import type { Gate } from '@/lib/runtime/gate';

export async function signOut(gate: Gate, secret: string): Promise<void> {
  await gate.db.prisma.session.deleteMany({ where: { secret_hash: hashSecret(secret) } });
}
