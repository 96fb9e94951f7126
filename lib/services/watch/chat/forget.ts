import type { Gate } from '@/lib/runtime/gate';
import { PRESS_MS } from './press';

/** Messages that were posted before `longAgo`, and the presses, codes and leases that can no longer matter. */
export async function forgetOldChat(gate: Gate, tenant_id: string, longAgo: Date): Promise<void> {
  const { chatMessage, chatPress, chatCode, chatConnection } = gate.db.prisma;
  const past = { lt: new Date(gate.clock.now() - PRESS_MS.remembered) };
  await chatMessage.deleteMany({ where: { tenant_id, posted_at: { lt: longAgo } } });
  await chatPress.deleteMany({ where: { tenant_id, heard_at: past } });
  await chatCode.deleteMany({ where: { tenant_id, expires_at: past } });
  await chatConnection.deleteMany({ where: { lease_until: past } });
}
