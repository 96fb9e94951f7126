import { Client, ProtocolError } from '@modelcontextprotocol/client';
import type { Logger } from 'pino';
import { messageOf } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { APP_VERSION } from '@/lib/core/version';
import type { Server } from '@/lib/domain/config/schema';
import { createMcpDispatcher, HttpTransport } from './mcp-http';
import { SETUP_TIMEOUT_MS } from './mcp-limits';
import { ChildTransport } from './mcp-stdio';

interface Connection {
  digest: string;
  client: Client;
  transport: ChildTransport | HttpTransport;
  ready: Promise<void>;
  users: number;
}

/** One connection for each tenant and server, opened on first use and replaced when it dies or its entry changes. */
export class McpConnections {
  private readonly current = new Map<string, Connection>();
  /** Also those that were replaced and still have calls in flight. */
  private readonly open = new Set<Connection>();
  private readonly dispatcher = createMcpDispatcher();
  private closed = false;

  constructor(private readonly logger: Logger) {}

  /** `work` starts only on a live connection, and never after `signal` has aborted. */
  async use<T>(
    tenantId: string,
    server: Server,
    signal: AbortSignal,
    work: (client: Client) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify([tenantId, server.name]);
    for (;;) {
      if (this.closed) throw new Error('The gate is shutting down.');
      signal.throwIfAborted();
      const known = this.current.get(key);
      const reused = known?.digest === digestOf(server);
      const connection = reused ? known : this.connect(tenantId, server);
      this.current.set(key, connection);
      if (known && !reused) this.release(key, known);

      connection.users++;
      let sound = false;
      try {
        await orAbort(connection.ready, signal);
        sound = !reused || (await isAlive(connection, signal));
        if (sound) return await work(connection.client);
      } finally {
        connection.users--;
        // A server that is merely slow to start is kept for the next call.
        if (!sound && !signal.aborted && this.current.get(key) === connection) this.current.delete(key);
        this.release(key, connection);
      }
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.open].map(({ transport }) => transport.close()));
    await this.dispatcher.destroy();
  }

  private release(key: string, connection: Connection): void {
    if (connection.users > 0 || this.current.get(key) === connection) return;
    void connection.transport.close().then(() => this.open.delete(connection));
  }

  private connect(tenantId: string, server: Server): Connection {
    const logger = this.logger.child({ tenant: tenantId, server: server.name });
    const transport =
      'command' in server
        ? new ChildTransport(server.command, server.env as Record<string, string>, logger)
        : new HttpTransport(server.url, server.headers as Record<string, string>, this.dispatcher);
    const client = new Client(
      { name: 'trisluice', version: APP_VERSION },
      {
        // Some stdio servers exit on any request before `initialize`, so they are not probed.
        versionNegotiation: { mode: 'command' in server ? 'legacy' : 'auto' },
        // Fulfilling a request for input would send the call a second time.
        inputRequired: { autoFulfill: false },
      },
    );
    client.onerror = (error) => logger.warn({ error: error.message }, 'An MCP connection reported an error');
    const ready = client.connect(transport, { timeout: SETUP_TIMEOUT_MS }).catch((error: unknown) => {
      const lastWords = transport instanceof ChildTransport ? transport.lastWords.trim() : '';
      throw new Error(`${messageOf(error)}\n${lastWords}`.trim(), { cause: error });
    });
    const connection = { digest: digestOf(server), client, transport, ready, users: 0 };
    ready.catch((error: unknown) => {
      logger.warn({ error: messageOf(error) }, 'An MCP server could not be reached');
      connection.digest = '';
    });
    this.open.add(connection);
    return connection;
  }
}

/** A server that restarted has forgotten our session. A ping finds that out, since a call is never sent again. */
async function isAlive({ client, transport }: Connection, signal: AbortSignal): Promise<boolean> {
  if (transport instanceof ChildTransport) return transport.writable;
  if (transport.sessionId === undefined) return true;
  return client.ping({ signal }).then(
    () => true,
    (error: unknown) => error instanceof ProtocolError,
  );
}

function orAbort(promise: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    promise.then(resolve, reject);
  });
}
