import { hashSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import type { Gate } from '@/lib/runtime/gate';

/** The tenants that this session may enter. */
export async function tenantsOf(gate: Gate, secret: string): Promise<string[]> {
  const { prisma } = gate.db;
  const session = await prisma.session.findUnique({ where: { secret_hash: hashSecret(secret) } });
  if (!session) return [];
  const where = { user_id: session.user_id, ...(!session.by_sso && { by_sso: false }) };
  const memberships = await prisma.membership.findMany({ where, orderBy: { tenant_id: 'asc' } });
  return memberships.map(({ tenant_id }) => tenant_id);
}

export async function switchTenant(gate: Gate, secret: string, tenant: unknown): Promise<void> {
  const tenant_id = (await tenantsOf(gate, secret)).find((each) => each === tenant);
  if (!tenant_id) throw new GateError('forbidden', 'You are not a member of that tenant.');
  await gate.db.prisma.session.updateMany({
    where: { secret_hash: hashSecret(secret) },
    data: { tenant_id },
  });
}
