import { createECDH } from 'node:crypto';
import type { ChannelSecret, Undelivered } from '@/lib/channels/channel';
import { type PushAddress, reachOfPush } from '@/lib/channels/push/address';
import type { Vapid } from '@/lib/channels/push/request';
import type { Transaction } from '@/lib/db/database';
import type { Channel, Delivery, Prisma } from '@/lib/db/generated/client';
import { can } from '@/lib/domain/permissions';
import type { Notice } from '@/lib/views/watch/notice';
import { pushedUntil, pushMessage } from '@/lib/views/watch/push-message';
import type { Gate } from './gate';

const VAPID_KEY = 'vapid_private_key';
const KEY_BYTES = 32;
/** What a push service answers for a subscription that has ended (RFC 8030). */
const GONE = [404, 410];

/** A browser subscribes to one key for each site, so it is the installation's. It is useless without the sealed addresses. */
export async function vapidOf({ db, publicUrl }: Gate): Promise<Vapid> {
  const { installationValue } = db.prisma;
  const [pair, where] = [createECDH('prime256v1'), { name: VAPID_KEY }];
  let stored = await installationValue.findUnique({ where });
  if (!stored) {
    pair.generateKeys();
    const value = pair.getPrivateKey('hex').padStart(KEY_BYTES * 2, '0');
    await installationValue.createMany({ data: { ...where, value }, skipDuplicates: true });
    stored = await installationValue.findUniqueOrThrow({ where });
  }
  pair.setPrivateKey(stored.value, 'hex');
  return {
    subject: `https://${new URL(publicUrl).host}`,
    publicKey: pair.getPublicKey('base64url'),
    privateKey: Buffer.from(stored.value, 'hex').toString('base64url'),
  };
}

/** With what waits for them. An admin's channel is never among them. */
export async function dropDevices(tx: Transaction, whose: Prisma.ChannelWhereInput): Promise<void> {
  const devices = await tx.channel.findMany({ where: { AND: [whose, { user_id: { not: null } }] } });
  for (const { tenant_id, name } of devices) {
    await tx.channel.deleteMany({ where: { tenant_id, name } });
    await tx.delivery.deleteMany({ where: { tenant_id, channel: name } });
  }
}

/** One push for all that waits. What has lost its point meanwhile is dropped unsent. */
export async function push(
  gate: Gate,
  { tenant_id, name, user_id, locale }: Channel,
  address: ChannelSecret,
  batch: Delivery[],
): Promise<Undelivered | undefined> {
  const { prisma } = gate.db;
  const { people, policy } = await gate.authorities.current(tenant_id);
  const [person, reach] = [people.get(user_id ?? ''), reachOfPush(address.url, gate.pushHosts)];
  if (!person || !reach) return void (await dropDevices(prisma, { tenant_id, name }));

  const now = gate.clock.now();
  const all = batch.map(({ id, notice: text, created_at }) => {
    const notice = JSON.parse(text) as Notice;
    const isTheirs = notice.type === 'approval.mentioned' || can(person, 'decide');
    return { id, notice, untilMs: isTheirs ? pushedUntil(notice, created_at.getTime()) : 0 };
  });
  const late = all.filter(({ untilMs }) => untilMs <= now).map(({ id }) => id);
  if (late.length > 0)
    await prisma.delivery.deleteMany({ where: { tenant_id, channel: name, id: { in: late } } });
  const due = all.filter(({ untilMs }) => untilMs > now);
  const [first, ...others] = due.map(({ notice }) => notice);
  if (!first) return undefined;

  const device = { tenant: tenant_id, locale, now, isRegistered: (tool: string) => policy.tools.has(tool) };
  const message = pushMessage([first, ...others], Math.max(...due.map(({ untilMs }) => untilMs)), device);
  const problem = await gate.channels.push(
    { ...(address as PushAddress), ...reach },
    message,
    await vapidOf(gate),
  );
  if (GONE.includes(problem?.http?.status ?? 0)) await dropDevices(prisma, { tenant_id, name });
  return problem;
}
