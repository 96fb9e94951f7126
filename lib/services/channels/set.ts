import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import { labelOf, type ChannelSecret } from '@/lib/domain/notify/channel';
import { CHANNEL_KINDS, TOPICS } from '@/lib/domain/notify/notice';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { email, group } from '@/lib/services/people/fields';
import { name } from '@/lib/domain/config/fields';

export const SetChannel = z
  .strictObject({
    name,
    kind: z.enum(CHANNEL_KINDS),
    /** Left out, a channel keeps its address and secret. */
    url: z
      .string()
      .trim()
      .max(2_000)
      .pipe(z.url({ protocol: /^(https?|smtps?)$/, error: 'must be a URL' }))
      .optional(),
    secret: z.string().trim().min(8).max(500).optional(),
    from: email.optional(),
    to: z.array(email).max(50).optional(),
    allow_private: z.boolean().optional(),
    topics: z
      .array(z.enum(TOPICS))
      .min(1)
      .default([...TOPICS]),
    groups: z.array(group).max(50).default([]),
    risk_levels: z
      .array(z.enum(RISK_LEVELS))
      .min(1)
      .default([...RISK_LEVELS]),
    locale: z.enum(['en', 'zh']).default('en'),
  })
  .superRefine(({ kind, url, secret, from, to }, context) => {
    const fault = (path: string, message: string) =>
      context.addIssue({ code: 'custom', path: [path], message });
    if (!url)
      return secret || from || to?.length
        ? fault('url', 'must be given again with a new secret or new addresses')
        : undefined;
    const mails = kind === 'email';
    if (mails !== /^smtp/i.test(url))
      fault('url', mails ? 'must start with smtp:// or smtps://' : 'must start with https:// or http://');
    if (/%(?![\da-f]{2})/i.test(url)) fault('url', 'must write a "%" as %25');
    if (mails && !from) fault('from', 'is required');
    if (mails && !to?.length) fault('to', 'is required');
    if (kind === 'webhook' && secret && !/^whsec_(?:[A-Za-z0-9+/]{4}){7,}[A-Za-z0-9+/=]{4}$/.test(secret))
      fault('secret', 'must be "whsec_" and at least 24 bytes in base64. Leave it out to get one');
  });

/** A webhook with no secret is given one, which is in this answer and no other. */
export async function setChannel(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<{ name: string; secret?: string }> {
  authorise(who, 'configure');
  const { name, kind, url, secret, from, to, allow_private, locale, ...routing } = parseInput(
    SetChannel,
    input,
  );
  const made =
    url && kind === 'webhook' && !secret ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
  const key = { tenant_id: who.tenantId, name };

  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const where = { tenant_id_name: key };
    const kept = await tx.channel.findUnique({ where });
    if (!kept && (await tx.channel.count({ where: { tenant_id: who.tenantId } })) >= LIMITS.channels)
      throw new GateError('wrong_state', `A tenant has at most ${LIMITS.channels} channels.`);
    const hidden: ChannelSecret | undefined = url
      ? { url, secret: secret ?? made, from, to, allow_private }
      : undefined;
    const address = hidden
      ? {
          ...(await gate.vault.seal(tx, labelOf({ ...key, kind }), JSON.stringify(hidden))),
          shown: kind === 'email' ? (to ?? []).join(', ') : new URL(hidden.url).host,
        }
      : kept?.kind === kind && { sealed: kept.sealed, key_id: kept.key_id, shown: kept.shown };
    if (!address) throw new GateError('invalid_request', 'url: is required');

    const row = { kind, locale, ...routing, ...address, failures: 0, retry_at: now };
    await tx.channel.upsert({ where, create: { ...key, ...row, free_at: now }, update: row });
    const payload = { name, kind, shown: address.shown, ...routing };
    return { events: [{ event_type: 'channel_set', payload }], value: { name, secret: made } };
  });
}

export async function removeChannel(gate: Gate, who: Staff, channel: unknown): Promise<{ name: string }> {
  authorise(who, 'configure');
  const key = { tenant_id: who.tenantId, name: parseInput(name, channel) };
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
    if ((await tx.channel.deleteMany({ where: key })).count === 0)
      throw new GateError('not_found', 'There is no such channel.');
    const unsent = { tenant_id: key.tenant_id, channel: key.name, status: { not: 'sent' } };
    const { count: undelivered } = await tx.delivery.deleteMany({ where: unsent });
    return {
      events: [{ event_type: 'channel_removed', payload: { name: key.name, undelivered } }],
      value: { name: key.name },
    };
  });
}
