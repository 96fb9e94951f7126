import { z } from 'zod';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import { choice, email, group, name } from '@/lib/domain/config/fields';
import { type Problem, problemAt } from '@/lib/domain/config/problems';
import { CHANNEL_KINDS, CHANNELS, FEED, isApp, NOTICE_TOPICS, TOPICS } from './channel-kinds';

/** All that is said of a channel but its address and secrets, whether in the console or in the file. */
export const channelSettings = z.strictObject({
  name,
  kind: choice(CHANNEL_KINDS),
  from: email.optional(),
  to: z.array(email).max(50).optional(),
  chat: z
    .string()
    .trim()
    .regex(/^[\w-]{1,100}$/, 'must be the chat’s id')
    .optional(),
  decides: z.boolean().default(false),
  allow_private: z.boolean().optional(),
  topics: z
    .array(choice(TOPICS))
    .min(1)
    .default([...NOTICE_TOPICS]),
  groups: z.array(group).max(50).default([]),
  risk_levels: z
    .array(choice(RISK_LEVELS))
    .min(1)
    .default([...RISK_LEVELS]),
  locale: choice(['en', 'zh']).default('en'),
});
export type ChannelSettings = z.output<typeof channelSettings>;

/** As Standard Webhooks has it. */
export const SIGNING_SECRET = /^whsec_(?:[A-Za-z0-9+/]{4}){7,}[A-Za-z0-9+/=]{4}$/;
export const NOT_AN_APP =
  'must be Slack’s app-level token, which starts with "xapp-", or Feishu’s app id, which starts with "cli_"';

export function checkSettings({ kind, url, decides, topics }: ChannelSettings & { url?: string }): Problem[] {
  const { mails = false, follows } = CHANNELS[kind];
  const scheme = mails ? /^smtps?:\/\//i : /^https?:\/\//i;
  const otherScheme = mails ? 'must start with smtp:// or smtps://' : 'must start with https:// or http://';
  return [
    ...problemAt(['decides'], decides && !isApp(kind) && 'is only for a Slack or Feishu app'),
    ...problemAt(['topics'], topics.includes(FEED) && !follows && 'may hold "events" only for a webhook'),
    ...problemAt(['url'], url !== undefined && !scheme.test(url) && otherScheme),
    ...problemAt(['url'], /%(?![\da-f]{2})/i.test(url ?? '') && 'must write a "%" as %25'),
  ];
}

/** An app's paths are added to it, and its people's links are tied to it, so it has one spelling. */
export function appUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}
