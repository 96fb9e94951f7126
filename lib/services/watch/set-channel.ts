import { pick } from 'es-toolkit';
import { z } from 'zod';
import { appKeyOf } from '@/lib/channels/app';
import { labelOf } from '@/lib/channels/channel';
import { CHANNEL_KINDS, CHANNELS, isApp } from '@/lib/channels/kinds';
import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import { name } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { stopOwingOthers } from '@/lib/queries/watch/sweeps';
import { addressOf } from '@/lib/runtime/deliver';
import { email, group } from '@/lib/services/people/fields';
import { service } from '@/lib/services/service';
import { FEED, NOTICE_TOPICS, TOPICS } from '@/lib/views/watch/notice';
import { addressAfter } from './channel-address';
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
    /** Of a chat app: Slack's app-level token or Feishu's app id, and the id of its chat. */
    app: z.string().trim().max(500).optional(),
    chat: z
      .string()
      .trim()
      .regex(/^[\w-]{1,100}$/, 'must be the chat’s id')
      .optional(),
    decides: z.boolean().default(false),
    allow_private: z.boolean().optional(),
    topics: z
      .array(z.enum(TOPICS))
      .min(1)
      .default([...NOTICE_TOPICS]),
    groups: z.array(group).max(50).default([]),
    risk_levels: z
      .array(z.enum(RISK_LEVELS))
      .min(1)
      .default([...RISK_LEVELS]),
    locale: z.enum(['en', 'zh']).default('en'),
  })
  .superRefine(({ kind, url, secret, decides, topics }, context) => {
    const fault = (path: string, message: string) =>
      context.addIssue({ code: 'custom', path: [path], message });
    if (decides && !isApp(kind)) fault('decides', 'is only for a Slack or Feishu app');
    if (topics.includes(FEED) && !CHANNELS[kind].follows)
      fault('topics', 'may hold "events" only for a webhook');
    if (!url) return;
    const { mails = false, secret: signs } = CHANNELS[kind];
    if (mails !== /^smtp/i.test(url))
      fault('url', mails ? 'must start with smtp:// or smtps://' : 'must start with https:// or http://');
    if (/%(?![\da-f]{2})/i.test(url)) fault('url', 'must write a "%" as %25');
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
    const { name, kind, locale, topics, groups, risk_levels, decides, ...typed } = parseInput(
      SetChannel,
      input,
    );
    const given = { ...typed, to: typed.to?.length ? typed.to : undefined };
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
      if (
        !kept &&
        (await tx.channel.count({ where: { tenant_id: who.tenantId, user_id: null } })) >= LIMITS.channels
      )
        throw new GateError('wrong_state', `A tenant has at most ${LIMITS.channels} channels.`);
      const before = kept?.kind === kind ? addressOf(gate, kept) : undefined;
      if (kept?.kind === kind && !before && !given.url && !given.secret)
        throw new GateError(
          'invalid_request',
          'url: is required, since this node’s vault key does not open the old one',
        );
      const { address, made } = addressAfter(kind, given, before);
      const app_key = isApp(kind) ? appKeyOf(kind, address) : null;
      const shown = CHANNELS[kind].mails ? (address.to ?? []).join(', ') : new URL(address.url).host;
      const isKept = kept && same(address, before);
      const sealed = isKept
        ? pick(kept, ['sealed', 'key_id'])
        : await gate.vault.seal(tx, labelOf({ ...key, kind }), JSON.stringify(address));
      const routing = { topics, groups, risk_levels };

      // How an address has fared is forgotten only with that address.
      const isNew = Boolean(given.url ?? given.secret) || address.chat !== before?.chat;
      const row = {
        kind,
        locale,
        ...routing,
        ...sealed,
        shown,
        app_key,
        decides,
        retry_at: now,
        ...(isNew && { failures: 0, delivered_at: null, feed_error: null }),
      };
      await tx.channel.upsert({ where, create: { ...key, failures: 0, ...row, free_at: now }, update: row });
      if (given.url ?? given.to) await stopOwingOthers(tx, who.tenantId, name, address.to);
      if (app_key !== kept?.app_key)
        await tx.chatMessage.deleteMany({ where: { tenant_id: who.tenantId, channel: name } });
      const refused = { tenant_id: who.tenantId, channel: name, status: 'failed' };
      await tx.delivery.updateMany({ where: refused, data: { retry_at: null } });
      const payload = { name, kind, shown, ...routing, ...(app_key && { decides }) };
      return { events: [{ event_type: 'channel_set', payload }], value: { name, secret: made } };
    }).finally(() => isApp(kind) && gate.notices.tell('chat_apps_changed', '', {}));
  },
);

export const removeChannel = service(
  'configure',
  async (gate, who, channel: unknown): Promise<{ name: string }> => {
    const key = { tenant_id: who.tenantId, name: parseInput(name, channel) };
    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
      if ((await tx.channel.deleteMany({ where: key })).count === 0)
        throw new GateError('not_found', 'There is no such channel.');
      await tx.chatMessage.deleteMany({ where: { tenant_id: key.tenant_id, channel: key.name } });
      const unsent = { tenant_id: key.tenant_id, channel: key.name, status: UNDELIVERED };
      const { count: undelivered } = await tx.delivery.deleteMany({ where: unsent });
      return {
        events: [{ event_type: 'channel_removed', payload: { name: key.name, undelivered } }],
        value: { name: key.name },
      };
    });
  },
);
