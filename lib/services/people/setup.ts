import { z } from 'zod';
import { hashPassword, password } from '@/lib/auth/passwords';
import { newSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { ROLES } from '@/lib/core/vocabulary';
import { email, name } from '@/lib/domain/config/fields';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { openService } from '@/lib/services/service';
import { grantMember } from './add-user';
import type { Member } from './member';
import { adminExists, setupLinkHolds, spendSetupLink, storeSetupLink } from './setup-link';

const CompleteSetup = z.strictObject({ token: z.string(), tenant: name, email, password });

function linkRefused(): GateError {
  return new GateError('unauthenticated', 'This setup link was used, or a newer one replaced it.');
}

/** Makes the first admin, with every role, and their tenant if it is new. */
export const completeSetup = openService('anyone', async (gate: Gate, input: unknown): Promise<Member> => {
  const given = parseInput(CompleteSetup, input);
  if (!(await setupLinkHolds(gate.db.prisma, given.token))) throw linkRefused();
  const password_hash = await hashPassword(given.password);

  // Only the operator sees the server's output, where the link is printed.
  return changeTenant(gate, { tenantId: given.tenant, actor: 'operator', create: true }, async (tx, now) => {
    if (!(await spendSetupLink(tx, given.token))) throw linkRefused();
    const member = { email: given.email, roles: [...ROLES], groups: [], password_hash };
    return grantMember(tx, now, { ...member, tenant_id: given.tenant, by: 'operator' });
  });
});

/** The link that makes the first admin, while there is none. It replaces any earlier link. */
export const createSetupLink = openService('node', async (gate: Gate): Promise<string | undefined> => {
  if (await adminExists(gate.db.prisma)) return undefined;
  const token = newSecret('setup');
  await storeSetupLink(gate.db.prisma, token);
  return `${gate.publicUrl}/setup?token=${token}`;
});

/** The tenants that the link's holder may choose from, or `undefined` if the link does not hold. */
export const inspectSetup = openService(
  'anyone',
  async ({ db }: Gate, token: string): Promise<{ tenants: string[] } | undefined> => {
    if (!(await setupLinkHolds(db.prisma, token))) return undefined;
    const tenants = await db.prisma.tenant.findMany({ select: { id: true }, orderBy: { id: 'asc' } });
    return { tenants: tenants.map(({ id }) => id) };
  },
);
