interface Kind {
  /** From one message to the next, within the service's limit. */
  gapMs: number;
  /** Its address is a mail server's, with a sender and recipients. */
  mails?: true;
  /** Whoever knows its address can post to it. */
  secretUrl?: true;
  /** It signs with a secret that its service gives, or that the gate makes. */
  secret?: 'given' | 'made';
  /** A program reads it, so it gets each notice by itself. People get all that waits as one message. */
  singly?: true;
  /** It can take the topic `events`. */
  follows?: true;
  /** An app of its service: it keeps a message for each request up to date, and hears of presses. */
  app?: {
    url: string;
    /** What names the app when it connects. */
    id: RegExp;
    isIdSecret?: true;
    /** The service gives a person another id in each app. */
    accountsPerApp?: true;
  };
}

const KINDS = {
  slack: { gapMs: 1_100, secretUrl: true },
  slack_app: {
    gapMs: 1_200,
    secret: 'given',
    app: { url: 'https://slack.com/api', id: /^xapp-[\w-]+$/, isIdSecret: true },
  },
  feishu: { gapMs: 700, secretUrl: true, secret: 'given' },
  feishu_app: {
    gapMs: 250,
    secret: 'given',
    app: { url: 'https://open.feishu.cn', id: /^cli_[\da-f]{16}$/i, accountsPerApp: true },
  },
  dingtalk: { gapMs: 3_100, secretUrl: true, secret: 'given' },
  wecom: { gapMs: 3_100, secretUrl: true },
  email: { gapMs: 10_000, mails: true },
  webhook: { gapMs: 0, secret: 'made', singly: true, follows: true },
} satisfies Record<string, Kind>;

export type ChannelKind = keyof typeof KINDS;
export type AppKind = { [K in ChannelKind]: 'app' extends keyof (typeof KINDS)[K] ? K : never }[ChannelKind];
/** The kind of a person's own device, which no admin can choose. */
export const PUSH = 'push';
/** The console's form loads this file, so it imports nothing. */
export const CHANNELS: Record<ChannelKind | typeof PUSH, Kind> = { ...KINDS, [PUSH]: { gapMs: 3_000 } };
export const CHANNEL_KINDS = Object.keys(KINDS) as [ChannelKind, ...ChannelKind[]];
export const isApp = (kind: string): kind is AppKind => CHANNELS[kind as ChannelKind].app !== undefined;

export const NOTICE_TOPICS = ['requests', 'alerts'] as const;
/** The tenant's whole log, in place of notices. No channel gets it unasked. */
export const FEED = 'events';
export const TOPICS = [...NOTICE_TOPICS, FEED] as const;
