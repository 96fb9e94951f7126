import { claimTenant } from '@/lib/queries/watch/sweeps';
import type { Gate } from '@/lib/runtime/gate';
import { openService } from '@/lib/services/service';
import { forgetOldChat } from './chat/forget';
import { replaySample } from './replay-sample';
import { sweepAlerts } from './sweep-alerts';
import { verifyNewEvents } from './verify-new';

const EVERY_MS = 20_000;
const PAUSE_MS = 2_000;
const KEPT_MS = 30 * 86_400_000;

/** One sweep of a tenant. A part that fails keeps none of the others from running. */
export async function watchTenant(gate: Gate, tenant_id: string): Promise<void> {
  const sentLongAgo = {
    tenant_id,
    status: { in: ['sent', 'partial', 'skipped'] },
    created_at: { lt: new Date(gate.clock.now() - KEPT_MS) },
  };
  const parts: Record<string, () => Promise<unknown>> = {
    'replay a sample of runs': () => replaySample(gate, tenant_id),
    'verify new events': () => verifyNewEvents(gate, tenant_id),
    'judge the alerts': () => sweepAlerts(gate, tenant_id),
    'forget old deliveries': () => gate.db.prisma.delivery.deleteMany({ where: sentLongAgo }),
    'forget old chat messages': () => forgetOldChat(gate, tenant_id, sentLongAgo.created_at.lt),
  };
  for (const [what, part] of Object.entries(parts)) await gate.background.run(what, { tenant_id }, part);
}

/** Each tenant is swept by whichever node finds it due. */
export const startWatching = openService('node', (gate: Gate): void => {
  gate.background.every('watch a tenant', PAUSE_MS, async () => {
    const now = gate.clock.now();
    const rows = await claimTenant(gate.db, new Date(now), new Date(now + EVERY_MS));
    for (const { tenant_id } of rows) await watchTenant(gate, tenant_id);
    return rows.length > 0;
  });
});
