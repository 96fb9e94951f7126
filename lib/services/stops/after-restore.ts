import type { Gate } from '@/lib/runtime/gate';
import { setStop } from './set';

/** The installation value that a restore commits with its rows: the backup's time. */
export const RESTORED = 'restored_from';

/** Runs before a node serves anything. A restored store sends nothing until an admin lifts each tenant's stop. */
export async function holdAfterRestore(gate: Gate): Promise<void> {
  const { installationValue, tenant } = gate.db.prisma;
  const restored = await installationValue.findUnique({ where: { name: RESTORED } });
  if (!restored) return;
  const reason = `Restored from a backup of ${restored.value}. Open calls may have run since: check the inbox and the operations against their targets, then lift this.`;
  for (const { id } of await tenant.findMany({ select: { id: true } }))
    await setStop(gate, { kind: 'operator', tenantId: id }, { scope: 'tenant', reason });
  await installationValue.deleteMany({ where: { name: RESTORED } });
}
