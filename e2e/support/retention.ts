import { stepRetention } from '@/lib/runtime/erasure/retention';
import type { Gate } from '@/lib/runtime/gate';
import { sealAll } from '@/lib/runtime/keep-log';

/** Makes the tenant's sweep due. */
export const bringSweepForward = ({ db }: Gate, tenant_id: string) =>
  db.prisma.retentionSweep.updateMany({ where: { tenant_id }, data: { due_at: new Date(0) } });

/** Seals the log, and takes one whole sweep of the tenant. Returns how many steps that took. */
export async function sweep(gate: Gate, tenantId: string): Promise<number> {
  while (await sealAll(gate));
  await bringSweepForward(gate, tenantId);
  let steps = 0;
  while (await stepRetention(gate)) steps += 1;
  return steps;
}

/** Does `work` that many days ago, and seals it then. */
export async function daysAgo<Value>(gate: Gate, days: number, work: () => Promise<Value>): Promise<Value> {
  gate.clock.shift(-days * 86_400_000);
  try {
    const value = await work();
    while (await sealAll(gate));
    return value;
  } finally {
    gate.clock.shift(days * 86_400_000);
  }
}
