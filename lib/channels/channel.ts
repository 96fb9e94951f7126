import type { Reach } from '@/lib/outbound/egress';
import type { Message } from '@/lib/views/watch/notice-words';

export const TIMEOUT_MS = 10_000;

/** What is kept encrypted: a chat service's address is itself a secret. */
export interface ChannelSecret {
  url: string;
  secret?: string;
  from?: string;
  to?: string[];
  /** Of a chat app: Slack's app-level token or Feishu's app id, and the id of the chat that it posts in. */
  app?: string;
  chat?: string;
  allow_private?: boolean;
}

/** A message for a program. */
export interface Bulletin {
  id: string;
  event: object;
}

/** What waits, in words for people, and its first notice for programs. */
export type Parcel = Message & Bulletin;

export interface HttpRefusal {
  status: number;
  retryAfter?: string;
}

/** The receiver answered with an HTTP error. */
export class Declined extends Error {
  constructor(
    readonly http: HttpRefusal,
    word = '',
  ) {
    super(`HTTP ${http.status} ${word}`.trim());
  }
}

/** Why a message did not reach everyone. It holds no secret. */
export interface Undelivered {
  error: string;
  /** The receiver's answer, if it gave one over HTTP. */
  http?: HttpRefusal;
  /** Set if a mail server refused single recipients. It may take the `deferred` later, and the `refused` never. */
  recipients?: { accepted: number; deferred: string[]; refused: string[] };
}

/** Posts JSON to the channel's address, or to `url`, and gives the answer's body. */
export type Post = (body: object, more?: { url?: URL; headers?: object }) => Promise<string>;
/** Throws if nobody got it. */
export type Send<What = Parcel> = (
  to: ChannelSecret,
  parcel: What,
  post: Post,
) => Promise<Undelivered | undefined>;

export const reachFor = ({ allow_private }: ChannelSecret): Reach => (allow_private ? 'private' : 'public');

/** In place of the sealed address of a channel that lacks a credential. */
export const NO_ADDRESS = '';

/** What a sealed value is tied to. A credential's name cannot hold a colon. */
export const labelOf = ({ tenant_id, name, kind }: { tenant_id: string; name: string; kind: string }) => {
  return { tenant_id, name: `channel:${name}`, owner_id: '', terms: kind };
};
