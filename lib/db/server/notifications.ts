import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Client } from 'pg';
import { randomHex } from '@/lib/core/ids';
import type { Warn } from '@/lib/db/database';

const CHANNEL = 'trisluice';
const NOTIFY = 'SELECT pg_notify($1, message) FROM unnest((SELECT $2::text[])) AS message';
const RECONNECT_MS = 1_000;
const MAX_UNSENT = 10_000;

/** Hints between nodes, on a connection of their own. Those sent while it is down are dropped. */
export class Notifications {
  private readonly sender = `${randomHex(6)} `;
  private readonly listeners: ((message: string) => void)[] = [];
  private readonly unsent = new Set<string>();
  private client?: Client;
  private retry?: NodeJS.Timeout;
  private sending = false;
  private closed = false;

  constructor(
    private readonly newClient: () => Client,
    private readonly warn: Warn,
  ) {}

  async connect(): Promise<void> {
    const client = this.newClient();
    client.on('error', (error) => this.lose(client, error));
    client.on('notification', ({ payload }) => this.receive(payload ?? ''));
    try {
      await client.connect();
      await client.query(`LISTEN ${CHANNEL}`);
    } catch (error) {
      await client.end();
      throw error;
    }
    if (this.closed) await client.end();
    else this.client = client;
  }

  listen(listener: (message: string) => void): void {
    this.listeners.push(listener);
  }

  send(message: string): void {
    if (!this.client || this.unsent.size >= MAX_UNSENT) return;
    this.unsent.add(this.sender + message);
    if (!this.sending) void this.flush();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.retry);
    const { client } = this;
    this.client = undefined;
    await client?.end();
  }

  // Whatever gathers in one turn, or during one statement, goes in the next, so a busy node sends few.
  private async flush(): Promise<void> {
    this.sending = true;
    await nextTurn();
    while (this.client && this.unsent.size > 0) {
      const batch = [...this.unsent];
      this.unsent.clear();
      await this.client
        .query({ name: 'notify', text: NOTIFY, values: [CHANNEL, batch] })
        .catch((error: unknown) => this.closed || this.warn(error, 'Other nodes were not notified.'));
    }
    this.sending = false;
  }

  private receive(payload: string): void {
    if (payload.startsWith(this.sender)) return;
    for (const listener of this.listeners) listener(payload.slice(this.sender.length));
  }

  private lose(client: Client, error: Error): void {
    if (client !== this.client) return;
    this.client = undefined;
    void client.end();
    this.warn(error, 'The connection for notifications was lost. Reconnecting.');
    this.reconnect();
  }

  private reconnect(): void {
    if (this.closed) return;
    this.retry = setTimeout(() => this.connect().catch(() => this.reconnect()), RECONNECT_MS);
  }
}
