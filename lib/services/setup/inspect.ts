import type { Gate } from '@/lib/runtime/gate';
import { setupLinkHolds } from './link';

/** The tenants that the link's holder may choose from, or `undefined` if the link does not hold. */
export async function inspectSetup({ db }: Gate, token: string): Promise<{ tenants: string[] } | undefined> {
  if (!(await setupLinkHolds(db.prisma, token))) return undefined;
  const tenants = await db.prisma.tenant.findMany({ select: { id: true }, orderBy: { id: 'asc' } });
  return { tenants: tenants.map(({ id }) => id) };
}
