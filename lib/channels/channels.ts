import { LRUCache } from 'lru-cache';
import { messageOf } from '@/lib/core/errors';
import { createMask } from '@/lib/domain/config/credentials/mask';
import type { AppKind, ChannelKind } from '@/lib/domain/watch/channel-kinds';
import { exchange, HttpClients, type HttpRequest, PLAIN_HEADERS } from '@/lib/outbound/http';
import { refusalIn } from '@/lib/outbound/refused';
import type { PushMessage } from '@/lib/views/watch/push-message';
import type { ChatApp, Request } from './app';
import {
  type Bulletin,
  type ChannelSecret,
  Declined,
  type Parcel,
  type Post,
  reachFor,
  type Send,
  TIMEOUT_MS,
  type Undelivered,
} from './channel';
import { dingtalk } from './dingtalk/send';
import { email } from './email/send';
import { feishu } from './feishu/send';
import type { PushAddress } from './push/address';
import { pushRequest, type Vapid } from './push/request';
import { slack } from './slack/send';
import { webhook } from './webhook/send';
import { wecom } from './wecom/send';

const SENDERS = { slack, feishu, dingtalk, wecom, email, webhook } satisfies Record<
  Exclude<ChannelKind, AppKind>,
  unknown
>;
/** Each SDK is loaded when the first channel of its kind is used. */
const APPS = {
  slack_app: () => import('./slack_app/app'),
  feishu_app: () => import('./feishu_app/app'),
} satisfies Record<AppKind, unknown>;
/** A chat app's answer repeats the message. */
const ANSWER_BYTES = 128 * 1024;
const ERROR_CHARS = 300;

/** Sends notifications. Like a tool's, a channel's name leads to a private address only if that was said. */
export class Channels {
  private readonly clients = new HttpClients();
  /** An app keeps its access token. */
  private readonly apps = new LRUCache<string, ChatApp>({ max: 500 });

  close(): Promise<void> {
    return this.clients.close();
  }

  send(kind: keyof typeof SENDERS, to: ChannelSecret, parcel: Parcel): Promise<Undelivered | undefined> {
    return this.sendBy(SENDERS[kind], to, parcel);
  }

  sendEvent(to: ChannelSecret, bulletin: Bulletin): Promise<Undelivered | undefined> {
    return this.sendBy(webhook, to, bulletin);
  }

  async push(to: PushAddress, message: PushMessage, vapid: Vapid): Promise<Undelivered | undefined> {
    try {
      const { status, retryAfter } = await this.request(to, await pushRequest(to, message, vapid));
      return status < 300 ? undefined : this.explain(to, new Declined({ status, retryAfter }));
    } catch (error) {
      return this.explain(to, error);
    }
  }

  async app(kind: AppKind, to: ChannelSecret): Promise<ChatApp> {
    const { openApp } = await APPS[kind]();
    const key = JSON.stringify([kind, to]);
    const app = this.apps.get(key) ?? openApp(to, (request) => this.request(to, request));
    this.apps.set(key, app);
    return app;
  }

  /** What went wrong, for an admin to read. */
  explain(to: ChannelSecret, thrown: unknown): Undelivered {
    const error = refusalIn(thrown) ?? declinedIn(thrown) ?? thrown;
    return withoutSecrets(to, { error: messageOf(error), http: declinedIn(error)?.http });
  }

  private sendBy<What>(send: Send<What>, to: ChannelSecret, what: What): Promise<Undelivered | undefined> {
    return send(to, what, (...request) => this.post(to, ...request)).then(
      (problem) => problem && withoutSecrets(to, problem),
      (error: unknown) => this.explain(to, error),
    );
  }

  private async request(to: ChannelSecret, request: HttpRequest): ReturnType<Request> {
    const client = this.clients.fresh[reachFor(to)];
    const { response, error } = await exchange(client, request, TIMEOUT_MS, ANSWER_BYTES);
    if (!response)
      throw (
        refusalIn(error) ??
        new Error(error ? 'No connection could be made, or it broke off.' : 'It did not answer in time.')
      );
    return { status: response.status, retryAfter: response.retryAfter, text: response.body.toString() };
  }

  private async post(to: ChannelSecret, ...[body, more]: Parameters<Post>): Promise<string> {
    const { text, ...http } = await this.request(to, {
      method: 'POST',
      url: more?.url ?? new URL(to.url),
      body: JSON.stringify(body),
      headers: { ...PLAIN_HEADERS, 'content-type': 'application/json', ...more?.headers },
    });
    // Slack names its error in one word. Any other page is not ours to show.
    if (http.status >= 300) throw new Declined(http, /^[a-z_]{1,60}$/.test(text) ? text : '');
    return text;
  }
}

function declinedIn(error: unknown): Declined | undefined {
  if (error instanceof Declined) return error;
  return error instanceof Error ? declinedIn(error.cause) : undefined;
}

function withoutSecrets(to: ChannelSecret, problem: Undelivered): Undelivered {
  const { password, pathname, searchParams } = new URL(to.url);
  const secrets = [
    to.secret ?? '',
    to.app ?? '',
    decodeURIComponent(password),
    ...pathname.split('/').slice(-1),
    ...searchParams.values(),
  ];
  const mask = createMask(
    secrets.filter(({ length }) => length >= 8).map((value) => ({ name: 'channel', value })),
  );
  return { ...problem, error: mask(problem.error).slice(0, ERROR_CHARS).replaceAll('\0', '').toWellFormed() };
}
