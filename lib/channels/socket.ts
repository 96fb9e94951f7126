import { once } from 'node:events';
import { Agent as HttpAgent, type ClientRequestArgs } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { buildConnector } from 'undici';
import { connectorFor } from '@/lib/outbound/connector';
import { Refused } from '@/lib/outbound/refused';
import { type ChannelSecret, reachFor, TIMEOUT_MS } from './channel';

const bare = (host: string) => host.replace(/^\[|\]$/g, '');

/**
 * The way out for one WebSocket of a chat app, under the egress rules and through the company's proxy. The service
 * names the socket's address, so that is trusted no more than a redirect.
 */
export class AppSocket {
  /** It settles when the socket that was opened has closed. */
  readonly closed: Promise<void>;
  /** Why it could not be opened, which the SDKs do not pass on. */
  failure?: Error;
  private readonly api: URL;
  private readonly connector: buildConnector.connector;
  private socket?: Socket;
  private isEnded = false;
  private onClose = (): void => undefined;

  constructor(to: ChannelSecret) {
    this.api = new URL(to.url);
    this.connector = connectorFor(reachFor(to));
    this.closed = new Promise((resolve) => (this.onClose = resolve));
  }

  /** For undici. */
  readonly connect: buildConnector.connector = (options, done) => {
    const fail = (error: Error) => done((this.failure = error), null);
    const host = bare(options.hostname);
    if (isIP(host) && host !== bare(this.api.hostname))
      return fail(new Refused('host_not_allowed', 'The service named an IP address that is not its own.'));
    if (this.api.protocol === 'https:' && options.protocol !== 'https:')
      return fail(new Refused('host_not_allowed', 'The service named an address without TLS.'));
    this.connector(options, (error, socket) => {
      if (error) return fail(error);
      this.socket = socket.once('close', this.onClose);
      if (this.isEnded) socket.destroy();
      done(null, socket);
    });
  };

  /** The same for Node's own client, which refuses an address of another protocol than its agent's. */
  agent(): HttpAgent {
    const { protocol } = this.api;
    const agent = new (protocol === 'https:' ? HttpsAgent : HttpAgent)();
    agent.createConnection = (
      { host, port }: ClientRequestArgs,
      done?: (error: Error | null, socket: Duplex) => void,
    ) => {
      const to = { protocol, hostname: host ?? '', host: host ?? '', port: String(port) };
      this.connect(to, (error, socket) => done?.(error, socket as Duplex));
      return undefined;
    };
    return agent;
  }

  end(): void {
    this.isEnded = true;
    this.socket?.destroy();
  }
}

/** Waits until a connection is open, and then until it has closed. */
export async function holdOpen(
  socket: AppSocket,
  opened: Promise<unknown>,
  connected: () => void,
  stop: AbortSignal,
): Promise<void> {
  const over = new AbortController();
  const stopped = stop.aborted ? Promise.resolve() : once(stop, 'abort', over).catch(() => undefined);
  const late = sleep(TIMEOUT_MS * 2, undefined, over).then(() => {
    throw new Error('It did not answer in time.');
  });
  try {
    await Promise.race([opened, late, stopped]);
    if (stop.aborted) return;
    connected();
    await Promise.race([socket.closed, stopped]);
  } catch (error) {
    throw socket.failure ?? error ?? new Error('The connection was closed before it was ready.');
  } finally {
    over.abort();
  }
}
