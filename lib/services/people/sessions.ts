import { hashSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { randomHex } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import type { SignIn } from '@/lib/domain/access';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { dropDevices } from '@/lib/runtime/push';
import { openService, service } from '@/lib/services/service';
import { ByEmail } from './fields';
import { memberId } from './member';
import { hashOpening } from './prove-password';

/** Who holds this session, with their roles as of now. */
export const resolveSession = openService(
  'anyone',
  async (gate: Gate, secret: string): Promise<Person | undefined> => {
    const session = await gate.db.prisma.session.findUnique({ where: { secret_hash: hashSecret(secret) } });
    if (!session || session.expires_at.getTime() <= gate.clock.now()) return undefined;
    const { tenant_id, user_id, by_sso } = session;
    const [{ people }, membership] = await Promise.all([
      gate.authorities.current(tenant_id),
      gate.db.prisma.membership.findUnique({ where: { tenant_id_user_id: { tenant_id, user_id } } }),
    ]);
    const person = people.get(user_id);
    if (!person || !membership) return undefined;
    if (session.passkey_id) {
      const passkey = await gate.db.prisma.passkey.findUnique({ where: { id: session.passkey_id } });
      if (!passkey || membership.by_sso) return undefined;
      const [given_by, given_at] = [passkey.given_by ?? undefined, passkey.given_at?.toISOString()];
      return { ...person, signIn: { by: 'passkey', given_by, given_at } };
    }
    const byPassword: SignIn = {
      by: 'password',
      set_by: membership.password_set_by ?? undefined,
      given_by: membership.password_given_by ?? undefined,
      given_at: membership.password_given_at?.toISOString(),
    };
    return { ...person, signIn: by_sso ? { by: 'sso' } : byPassword };
  },
);

/** An admin ends a user's sessions in their own tenant. The operator ends them in every tenant. */
export const revokeSessions = service(
  'configure',
  async (gate, who, input: unknown): Promise<{ email: string; ended: number }> => {
    const { email } = parseInput(ByEmail, input);
    const { prisma } = gate.db;
    const user_id = await memberId(prisma, who.tenantId, email);
    const where = who.kind === 'operator' ? { user_id } : { user_id, tenant_id: who.tenantId };
    const { count } = await prisma.session.deleteMany({ where });
    await dropDevices(prisma, where);
    return { email, ended: count };
  },
);

const name = 'session_signing_secret';

/**
 * The key of the sign-in cookie, made once and shared by every node. The cookie holds only a session's secret,
 * so whoever reads this key from the database still cannot make one that signs in.
 */
export const signingSecret = openService('node', async ({ db }: Gate): Promise<string> => {
  await db.prisma.installationValue.createMany({
    data: { name, value: randomHex(32) },
    skipDuplicates: true,
  });
  return (await db.prisma.installationValue.findUniqueOrThrow({ where: { name } })).value;
});

/** The tenants that this session may enter. With a password, they are those that the same password opens. */
export const tenantsOf = openService('anyone', async (gate: Gate, secret: string): Promise<string[]> => {
  const { prisma } = gate.db;
  const session = await prisma.session.findUnique({ where: { secret_hash: hashSecret(secret) } });
  if (!session) return [];
  if (session.passkey_id) return [session.tenant_id];
  const memberships = await prisma.membership.findMany({
    where: { user_id: session.user_id },
    include: { user: true },
    orderBy: { tenant_id: 'asc' },
  });
  const here = memberships.find(({ tenant_id }) => tenant_id === session.tenant_id);
  const proved = here && hashOpening(here.user, here);
  return memberships
    .filter((each) => session.by_sso || (proved && hashOpening(each.user, each) === proved))
    .map(({ tenant_id }) => tenant_id);
});

export const switchTenant = openService(
  'anyone',
  async (gate: Gate, secret: string, tenant: unknown): Promise<void> => {
    const tenant_id = (await tenantsOf(gate, secret)).find((each) => each === tenant);
    if (!tenant_id) throw new GateError('forbidden', 'You are not a member of that tenant.');
    await gate.db.prisma.session.updateMany({
      where: { secret_hash: hashSecret(secret) },
      data: { tenant_id },
    });
  },
);
