import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { name } from '@/lib/domain/config/fields';
import type { Notice } from '@/lib/domain/notify/notice';
import { authorise, type Staff } from '@/lib/domain/permissions';
import { startDeliveries } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { presentDelivery, type DeliveryItem } from './list';

const LOOKS = 100;
const LOOK_EVERY_MS = 250;

/** Sends a test notice the way that any other goes, with no back-off, and answers with its first attempt. */
export async function testChannel(gate: Gate, who: Staff, given: unknown): Promise<DeliveryItem> {
  authorise(who, 'configure');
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
    await startDeliveries(gate);
    await gate.background.pause(LOOK_EVERY_MS);
    row = (await prisma.delivery.findUnique({ where: { tenant_id_channel_id: key } })) ?? row;
  }
  return presentDelivery(row);
}
