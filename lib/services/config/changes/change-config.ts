import type { Transaction } from '@/lib/db/database';
import { changeTenant, type TenantChange } from '@/lib/log/change-tenant';
import type { StoredConfig } from '@/lib/log/config-versions';
import type { Gate } from '@/lib/runtime/gate';
import { configInForce } from './load-change';

/**
 * `changeTenant` for a change to the configuration. Planning one can take seconds, and a transaction holds the
 * embedded store's one connection. So it is planned first, and again inside only if another version has come meanwhile.
 */
export async function changeConfig<Plan, Value>(
  gate: Gate,
  change: Parameters<typeof changeTenant>[1],
  plan: (current: StoredConfig, store: Transaction) => Plan | Promise<Plan>,
  make: (tx: Transaction, now: Date, planned: Plan) => Promise<TenantChange<Value>>,
): Promise<Value> {
  const { prisma } = gate.db;
  const seen = await configInForce(prisma, change.tenantId);
  const planned = await plan(seen, prisma);
  return changeTenant(gate, change, async (tx, now) => {
    const { config_version } = await tx.tenant.findUniqueOrThrow({ where: { id: change.tenantId } });
    const isCurrent = config_version === seen.version;
    return make(tx, now, isCurrent ? planned : await plan(await configInForce(tx, change.tenantId), tx));
  });
}
