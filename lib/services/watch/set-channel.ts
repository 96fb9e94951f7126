import { pick } from 'es-toolkit';
import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import { name } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { CHANNELS, isApp } from '@/lib/domain/watch/channel-kinds';
import { channelSettings, checkSettings, SIGNING_SECRET } from '@/lib/domain/watch/channel-settings';
import { changeTenant } from '@/lib/log/change-tenant';
import { addressOf } from '@/lib/runtime/deliver';
import { service } from '@/lib/services/service';
import { addressAfter } from './channel-address';
import { configuredChannels } from './channels/configured';
import { deleteChannel, storeChannel } from './channels/store';

export const SetChannel = channelSettings
  .extend({
    /** Left out, a channel keeps its address and secret. */
    url: z
      .string()
      .trim()
      .max(2_000)
      .pipe(z.url({ protocol: /^(https?|smtps?)$/, error: 'must be a URL' }))
      .optional(),
    secret: z.string().trim().min(8).max(500).optional(),
    /** Of a chat app: Slack's app-level token or Feishu's app id. */
    app: z.string().trim().max(500).optional(),
  })
  .superRefine((channel, context) => {
    const { kind, url, secret } = channel;
    for (const problem of checkSettings(channel)) context.addIssue({ code: 'custom', ...problem });
    if (url && secret && CHANNELS[kind].secret === 'made' && !SIGNING_SECRET.test(secret)) {
      const message = 'must be "whsec_" and at least 24 bytes in base64. Leave it out to get one';
      context.addIssue({ code: 'custom', path: ['secret'], message });
    }
  });

/** Or one admin could undo what two had reviewed. */
async function refuseConfigured(tx: Transaction, tenantId: string, channel: string): Promise<void> {
  if ((await configuredChannels(tx, tenantId)).some((entry) => entry.name === channel))
    throw new GateError(
      'wrong_state',
      `The channel "${channel}" stands in the configuration file. Change it there.`,
    );
}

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
    const settings = parseInput(SetChannel, input);
    const [{ name, kind, to }, { tenantId }] = [settings, who];
    const given = {
      ...pick(settings, ['url', 'secret', 'from', 'app', 'chat', 'allow_private']),
      to: to?.length ? to : undefined,
    };

    return changeTenant(gate, { tenantId, actor: actorOf(who) }, async (tx, now) => {
      await refuseConfigured(tx, tenantId, name);
      const kept = await tx.channel.findUnique({ where: { tenant_id_name: { tenant_id: tenantId, name } } });
      if (kept && intent === 'add')
        throw new GateError(
          'already_exists',
          `A channel is named "${name}" already. Choose another name, or edit that one.`,
        );
      if (!kept && intent === 'change') throw new GateError('not_found', 'This channel has been removed.');
      const before = kept?.kind === kind ? addressOf(gate, kept) : undefined;
      if (kept?.kind === kind && !before && !given.url && !given.secret)
        throw new GateError(
          'invalid_request',
          'url: is required, since this node’s vault key does not open the old one',
        );
      const { address, made } = addressAfter(kind, given, before);
      const isNewAddress = Boolean(given.url ?? given.secret) || address.chat !== before?.chat;
      const event = await storeChannel(gate, tx, now, tenantId, { settings, address, isNewAddress, kept });
      return { events: [event], value: { name, secret: made } };
    }).finally(() => isApp(kind) && gate.notices.tell('chat_apps_changed', '', {}));
  },
);

export const removeChannel = service(
  'configure',
  async (gate, who, given: unknown): Promise<{ name: string }> => {
    const channel = parseInput(name, given);
    return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
      await refuseConfigured(tx, who.tenantId, channel);
      return { events: [await deleteChannel(tx, who.tenantId, channel)], value: { name: channel } };
    });
  },
);
