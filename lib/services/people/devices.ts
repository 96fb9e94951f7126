import { ECDH } from 'node:crypto';
import { z } from 'zod';
import { labelOf } from '@/lib/channels/channel';
import { PUSH } from '@/lib/domain/watch/channel-kinds';
import { type PushAddress, reachOfPush } from '@/lib/channels/push/address';
import { GateError } from '@/lib/core/errors';
import { sha256 } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { base64url } from '@/lib/core/wire-passkeys';
import { dropDevices, vapidOf } from '@/lib/runtime/push';
import { service } from '@/lib/services/service';

function isPublicKey(text: string): boolean {
  try {
    return ECDH.convertKey(text, 'prime256v1', 'base64url', 'base64url') === text;
  } catch {
    return false;
  }
}

const endpoint = z.url({ protocol: /^https?$/ }).max(2_000);

const Subscribe = z.object({
  endpoint,
  keys: z.object({
    p256dh: base64url(87).refine(isPublicKey, 'must be a P-256 public key'),
    auth: base64url(22).min(22),
  }),
  locale: z.enum(['en', 'zh']),
});

/** An admin's channel has no colon in its name. */
const nameOf = (url: string) => `${PUSH}:${sha256(url)}`;

/** `devices` are the digests of their addresses, by which a browser knows itself. */
export const listOwnDevices = service('person', async (gate, who) => {
  const rows = await gate.db.prisma.channel.findMany({
    where: { tenant_id: who.tenantId, user_id: who.userId },
  });
  const devices = rows.map(({ name, failures }) => ({
    digest: name.slice(PUSH.length + 1),
    failing: failures > 0,
  }));
  return { devices, public_key: (await vapidOf(gate)).publicKey };
});

/** A device is a channel of one person's, so it is claimed, paced and retried like any other. */
export const addDevice = service('person', async (gate, who, input: unknown): Promise<void> => {
  const { endpoint: url, keys, locale } = parseInput(Subscribe, input);
  const shown = new URL(url).host;
  if (!reachOfPush(url, gate.pushHosts)) {
    const message = `This browser’s push service, ${shown}, is not one that the gate knows. The operator can list it in TRISLUICE_PUSH_HOSTS.`;
    throw new GateError('invalid_request', message);
  }
  const [key, user_id] = [{ tenant_id: who.tenantId, name: nameOf(url) }, who.userId];
  const now = new Date(gate.clock.now());
  await gate.db.prisma.$transaction(async (tx) => {
    // A browser that has changed hands no longer hears for whoever had it before.
    await dropDevices(tx, { name: key.name, user_id: { not: user_id } });
    const surplus = await tx.channel.findMany({
      where: { tenant_id: who.tenantId, user_id, name: { not: key.name } },
      orderBy: { free_at: 'desc' },
      skip: LIMITS.pushDevices - 1,
    });
    await dropDevices(tx, { tenant_id: who.tenantId, name: { in: surplus.map(({ name }) => name) } });
    const address: PushAddress = { url, keys };
    const sealed = await gate.vault.seal(tx, labelOf({ ...key, kind: PUSH }), JSON.stringify(address));
    const row = { ...sealed, kind: PUSH, user_id, shown, locale, failures: 0, retry_at: now };
    await tx.channel.upsert({
      where: { tenant_id_name: key },
      create: { ...key, ...row, topics: [], groups: [], risk_levels: [], free_at: now },
      update: row,
    });
  });
});

const Unsubscribe = z.object({ endpoint: endpoint.optional() });

/** With no address, all of the caller's devices: one that is lost cannot ask for itself. */
export const removeDevices = service('person', async (gate, who, input: unknown): Promise<void> => {
  const { endpoint: url } = parseInput(Unsubscribe, input);
  await dropDevices(gate.db.prisma, {
    tenant_id: who.tenantId,
    user_id: who.userId,
    name: url && nameOf(url),
  });
});
