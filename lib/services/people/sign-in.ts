import { z } from 'zod';
import { PASSWORD_CHARS } from '@/lib/auth/passwords';
import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { email } from '@/lib/domain/config/fields';
import { openSession } from '@/lib/queries/people/accounts';
import type { Gate } from '@/lib/runtime/gate';
import { openService } from '@/lib/services/service';
import { provePassword } from './prove-password';

export const SESSION_SECONDS = 7 * 24 * 60 * 60;

const SignIn = z.object({
  email,
  password: z.string().max(PASSWORD_CHARS.max),
  /** For someone in several tenants. The default is the first by name that the password opens. */
  tenant: z.string().optional(),
});

/** The new session's secret. Every refusal is the same `undefined`, so that none tells who has an account. */
export const signIn = openService(
  'anyone',
  async (gate: Gate, input: unknown): Promise<string | undefined> => {
    const { data: given } = SignIn.safeParse(input);
    if (!given) return undefined;
    const { prisma } = gate.db;
    const proved = await provePassword(gate, given.email, given.password, given.tenant);
    const member = proved?.opens.find(({ tenant_id }) => !given.tenant || tenant_id === given.tenant);
    if (!proved || !member) return undefined;

    const secret = newSecret('session');
    const now = new Date(gate.clock.now());
    const expires_at = new Date(now.getTime() + SESSION_SECONDS * 1000);
    await prisma.session.deleteMany({ where: { user_id: member.user_id, expires_at: { lte: now } } });
    const { tenant_id, user_id } = member;
    const session = { secret_hash: hashSecret(secret), tenant_id, user_id, created_at: now, expires_at };
    return (await openSession(gate.db, session, proved.hash)) ? secret : undefined;
  },
);

export const signOut = openService('anyone', async (gate: Gate, secret: string): Promise<void> => {
  await gate.db.prisma.session.deleteMany({ where: { secret_hash: hashSecret(secret) } });
});
