import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { labelOf, type ChannelSecret } from '@/lib/channels/channel';
import { CHANNEL_KINDS, CHANNELS } from '@/lib/channels/kinds';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import type { Channel } from '@/lib/db/generated/client';
import { name } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { stopOwingOthers } from '@/lib/queries/watch/sweeps';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { email, group } from '@/lib/services/people/fields';
import { service } from '@/lib/services/service';
import { TOPICS } from '@/lib/views/watch/notice';
import { UNDELIVERED } from './list-channels';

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
    const { mails = false, secret: signs } = CHANNELS[kind];
    if (mails !== /^smtp/i.test(url))
      fault('url', mails ? 'must start with smtp:// or smtps://' : 'must start with https:// or http://');
    if (/%(?![\da-f]{2})/i.test(url)) fault('url', 'must write a "%" as %25');
    if (mails && !from) fault('from', 'is required');
    if (mails && !to?.length) fault('to', 'is required');
    if (signs === 'made' && secret && !/^whsec_(?:[A-Za-z0-9+/]{4}){7,}[A-Za-z0-9+/=]{4}$/.test(secret))
      fault('secret', 'must be "whsec_" and at least 24 bytes in base64. Leave it out to get one');
  });

/**
 * A webhook with no secret is given one, which is in this answer and no other. With an `intent`, the name must be
 * free, or in use.
 */
export const setChannel = service(
  'configure',
  async (
    gate,
    who,
    input: unknown,
    intent?: 'add' | 'change',
  ): Promise<{ name: string; secret?: string }> => {
    const { name, kind, url, secret, from, to, allow_private, locale, ...routing } = parseInput(
      SetChannel,
      input,
    );
    const made =
      url && CHANNELS[kind].secret === 'made' && !secret
        ? `whsec_${randomBytes(32).toString('base64')}`
        : undefined;
    const key = { tenant_id: who.tenantId, name };

    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
      const where = { tenant_id_name: key };
      const kept = await tx.channel.findUnique({ where });
      if (kept && intent === 'add')
        throw new GateError(
          'already_exists',
          `A channel is named "${name}" already. Choose another name, or edit that one.`,
        );
      if (!kept && intent === 'change') throw new GateError('not_found', 'This channel has been removed.');
      if (!kept && (await tx.channel.count({ where: { tenant_id: who.tenantId } })) >= LIMITS.channels)
        throw new GateError('wrong_state', `A tenant has at most ${LIMITS.channels} channels.`);
      const hidden: ChannelSecret | undefined = url
        ? { url, secret: secret ?? made, from, to, allow_private }
        : withReach(gate, kept?.kind === kind ? kept : undefined, allow_private);
      const address = hidden
        ? {
            ...(await gate.vault.seal(tx, labelOf({ ...key, kind }), JSON.stringify(hidden))),
            shown: CHANNELS[kind].mails ? (hidden.to ?? []).join(', ') : new URL(hidden.url).host,
          }
        : kept?.kind === kind && { sealed: kept.sealed, key_id: kept.key_id, shown: kept.shown };
      if (!address) throw new GateError('invalid_request', 'url: is required');

      // How an address has fared is forgotten only with that address.
      const row = {
        kind,
        locale,
        ...routing,
        ...address,
        retry_at: now,
        ...(url && { failures: 0, delivered_at: null }),
      };
      await tx.channel.upsert({ where, create: { ...key, failures: 0, ...row, free_at: now }, update: row });
      if (url) await stopOwingOthers(tx, who.tenantId, name, to);
      const refused = { tenant_id: who.tenantId, channel: name, status: 'failed' };
      await tx.delivery.updateMany({ where: refused, data: { retry_at: null } });
      const payload = { name, kind, shown: address.shown, ...routing };
      return { events: [{ event_type: 'channel_set', payload }], value: { name, secret: made } };
    });
  },
);

/** The channel's own address, if it is to be kept with another `allow_private`. */
function withReach(
  gate: Gate,
  kept: Channel | undefined,
  allow_private?: boolean,
): ChannelSecret | undefined {
  if (!kept || allow_private === undefined) return undefined;
  const address = addressOf(gate, kept);
  if (!address)
    throw new GateError(
      'invalid_request',
      'url: is required, since this node’s vault key does not open the old one',
    );
  return { ...address, allow_private };
}

export const removeChannel = service(
  'configure',
  async (gate, who, channel: unknown): Promise<{ name: string }> => {
    const key = { tenant_id: who.tenantId, name: parseInput(name, channel) };
    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
      if ((await tx.channel.deleteMany({ where: key })).count === 0)
        throw new GateError('not_found', 'There is no such channel.');
      const unsent = { tenant_id: key.tenant_id, channel: key.name, status: UNDELIVERED };
      const { count: undelivered } = await tx.delivery.deleteMany({ where: unsent });
      return {
        events: [{ event_type: 'channel_removed', payload: { name: key.name, undelivered } }],
        value: { name: key.name },
      };
    });
  },
);
