import { hashSecret } from '@/lib/auth/secrets';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

/** Who holds this session, with their roles as of now. */
export async function resolveSession(gate: Gate, secret: string): Promise<Person | undefined> {
  const session = await gate.db.prisma.session.findUnique({ where: { secret_hash: hashSecret(secret) } });
  if (!session || session.expires_at.getTime() <= gate.clock.now()) return undefined;
  return (await gate.authorities.current(session.tenant_id)).people.get(session.user_id);
}
