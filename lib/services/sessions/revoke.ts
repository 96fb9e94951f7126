import { parseInput } from '@/lib/core/parse-input';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { ByEmail } from '@/lib/services/people/fields';
import { memberId } from '@/lib/services/people/member';

/** An admin ends a user's sessions in their own tenant. The operator ends them in every tenant. */
export async function revokeSessions(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<{ email: string; ended: number }> {
  authorise(who, 'configure');
  const { email } = parseInput(ByEmail, input);
  const { prisma } = gate.db;
  const user_id = await memberId(prisma, who.tenantId, email);
  const where = who.kind === 'operator' ? { user_id } : { user_id, tenant_id: who.tenantId };
  const { count } = await prisma.session.deleteMany({ where });
  return { email, ended: count };
}
