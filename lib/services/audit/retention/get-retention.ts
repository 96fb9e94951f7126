import type { Retention } from '@/lib/domain/config/retention';
import { type Forecast, forecastRetention } from '@/lib/runtime/erasure/forecast';
import { service } from '@/lib/services/service';

export interface RetentionStanding {
  /** Of the configuration. */
  version: number;
  retention: Retention;
  /** What is old enough, and is still there. */
  due: Forecast[];
  next_sweep_at?: string;
  /** Why the last step failed. It is tried again every minute. */
  problem?: string;
}

export const getRetention = service('audit', async (gate, { tenantId }): Promise<RetentionStanding> => {
  const { configVersion, policy } = await gate.authorities.current(tenantId);
  const sweep = await gate.db.prisma.retentionSweep.findUnique({ where: { tenant_id: tenantId } });
  return {
    version: configVersion,
    retention: policy.config.retention ?? {},
    due: await forecastRetention(gate, policy.config),
    next_sweep_at: sweep?.due_at.toISOString(),
    problem: sweep?.problem ?? undefined,
  };
});
