import { checkPassword } from '@/lib/auth/passwords';
import { Throttle } from '@/lib/auth/throttle';
import { LIMITS } from '@/lib/core/limits';
import type { Gate } from '@/lib/runtime/gate';

const throttle = new Throttle({ attempts: LIMITS.passwordAttempts, windowMs: 5 * 60_000 });

/** The account, if this is its password. Every form that asks for one shares this count of guesses. */
export async function provePassword(gate: Gate, email: string, password: string) {
  const user = await gate.db.prisma.user.findUnique({
    where: { email },
    include: { memberships: { orderBy: { tenant_id: 'asc' } } },
  });
  // Guesses count against one password, so setting a new one lets its owner in at once.
  const account = user?.password_hash ?? email;
  if (!throttle.admit(account, gate.clock.now())) return undefined;
  if (!(await checkPassword(password, user?.password_hash)) || !user) return undefined;
  throttle.forget(account);
  return user;
}
