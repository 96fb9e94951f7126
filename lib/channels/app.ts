import { digestOf } from '@/lib/core/hash';
import { type AppKind, CHANNELS } from '@/lib/domain/watch/channel-kinds';
import type { HttpRequest } from '@/lib/outbound/http';
import type { ChatMessage } from '@/lib/views/watch/chat-message';
import type { ChannelSecret, HttpRefusal } from './channel';

/** A press of one of a message's buttons. `id` is the same if the service sends it again. */
export interface Press {
  id: string;
  atMs: number;
  account: string;
  /** Of the message, as `post` gave it. */
  ref: string;
  value: unknown;
}

/** For the person who pressed. `message` is what the message should now say. */
export interface PressAnswer {
  ok: boolean;
  text: string;
  message?: ChatMessage;
}

/** Neither rejects. With no answer, the app says nothing. */
export interface Listener {
  connected(): void;
  pressed(press: Press): Promise<PressAnswer | undefined>;
  /** A direct message to the app. */
  told(account: string, text: string): Promise<string | undefined>;
}

export interface ChatApp {
  /** Gives a reference to the new message. */
  post(message: ChatMessage): Promise<string>;
  /** False if that message can no longer be changed. */
  update(ref: string, message: ChatMessage): Promise<boolean>;
  /** Holds one connection, until it closes or `stop` aborts. It rejects if it cannot connect. */
  listen(listener: Listener, stop: AbortSignal): Promise<void>;
}

/** One request, under the egress rules. It throws if there is no answer. */
export type Request = (request: HttpRequest) => Promise<HttpRefusal & { text: string }>;
export type OpenApp = (to: ChannelSecret, request: Request) => ChatApp;

/** The SDKs' own logs would hold tokens and people's messages. */
const nothing = () => undefined;
export const SILENT = { error: nothing, warn: nothing, info: nothing, debug: nothing, trace: nothing };

/** Channels with the same key share one connection, since a service sends each press to any one of an app's. */
export function appKeyOf(kind: AppKind, { url, app, secret }: ChannelSecret): string {
  return digestOf([kind, url, app, CHANNELS[kind].app?.accountsPerApp ? secret : null]);
}

/** Where an account's id has meaning. It holds the address, or an admin's own server could speak for anyone. */
export function serviceOf(kind: AppKind, { url, app }: ChannelSecret): string {
  return [kind, url, ...(CHANNELS[kind].app?.accountsPerApp ? [app] : [])].join(' ');
}
