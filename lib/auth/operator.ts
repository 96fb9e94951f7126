import { GateError } from '@/lib/core/errors';
import type { Database } from '@/lib/db/database';
import { name } from '@/lib/domain/config/fields';
import type { Operator } from '@/lib/domain/permissions';

/** The operator's `tenantId` when a request concerns the whole installation. No tenant has this name. */
export const NO_TENANT = '';

export interface TenantChoice {
  /** The `Trisluice-Tenant` header. */
  tenant?: string;
  /** The operator may name a tenant that does not exist yet, or none. */
  anyTenant?: boolean;
}

export async function operatorOf(db: Database, choice: TenantChoice): Promise<Operator> {
  return { kind: 'operator', tenantId: await chooseTenant(db, choice) };
}

async function chooseTenant({ prisma }: Database, { tenant, anyTenant }: TenantChoice): Promise<string> {
  if (tenant) {
    if (!name.safeParse(tenant).success) {
      throw new GateError(
        'invalid_request',
        'A tenant’s name has up to 64 letters, digits, "_", "-" and ".".',
      );
    }
    if (anyTenant || (await prisma.tenant.findUnique({ where: { id: tenant } }))) return tenant;
    throw new GateError('tenant_not_found', `There is no tenant "${tenant}".`);
  }
  if (anyTenant) return NO_TENANT;

  const [only, another] = await prisma.tenant.findMany({ take: 2 });
  if (!only) {
    throw new GateError('tenant_not_found', 'There is no tenant yet. Make one with "trisluice apply FILE".');
  }
  if (another) {
    const message = 'There are several tenants. Name one with --tenant, or the Trisluice-Tenant header.';
    throw new GateError('invalid_request', message);
  }
  return only.id;
}
