import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { name } from '@/lib/domain/config/fields';
import { startDeliveries } from '@/lib/runtime/deliver';
import { service } from '@/lib/services/service';
import type { Notice } from '@/lib/views/watch/notice';
import { toChatApps } from './chat/send';
import { presentDelivery, type DeliveryItem } from './list-channels';

const LOOKS = 100;
const LOOK_EVERY_MS = 250;

/** Sends a test notice the way that any other goes, with no back-off, and answers with its first attempt. */
export const testChannel = service('configure', async (gate, who, given: unknown): Promise<DeliveryItem> => {
  const { prisma } = gate.db;
  const [tenant_id, channel, now] = [who.tenantId, parseInput(name, given), new Date(gate.clock.now())];
  const { count } = await prisma.channel.updateMany({
    where: { tenant_id, name: channel },
    data: { retry_at: now },
  });
  if (count === 0) throw new GateError('not_found', 'There is no such channel.');

  const key = { tenant_id, channel, id: newId('msg') };
  const notice = JSON.stringify({ type: 'test', path: '/notifications' } satisfies Notice);
  let row = await prisma.delivery.create({
    data: { ...key, notice, status: 'waiting', attempts: 0, created_at: now },
  });
  for (let look = 0; look < LOOKS && row.status === 'waiting' && !gate.background.closing; look++) {
    await Promise.all([startDeliveries(gate), startDeliveries(gate, toChatApps)]);
    await gate.background.pause(LOOK_EVERY_MS);
    row = (await prisma.delivery.findUnique({ where: { tenant_id_channel_id: key } })) ?? row;
  }
  return presentDelivery(row);
});
