import { Client, type ClientConfig, DatabaseError } from 'pg';

const AT_WORK = `SELECT pid FROM pg_stat_activity WHERE pid = ANY($1) AND coalesce(state, '') NOT LIKE 'idle%'`;

export interface ServerAnswer {
  /** A refusal is an answer too. */
  answered: boolean;
  /** Those of the backends that are gone, or have nothing to do. */
  idle: number[];
}

/** Asks, on a new connection, what these backends are doing. It never throws. */
export async function askServer(
  config: ClientConfig,
  pids: number[],
  signal: AbortSignal,
): Promise<ServerAnswer> {
  const client = new Client(config).on('error', () => undefined);
  const hangUp = () => client.connection.stream.destroy();
  signal.addEventListener('abort', hangUp);
  let connected = false;
  try {
    await client.connect();
    connected = true;
    const { rows } = await client.query<{ pid: number }>(AT_WORK, [pids]);
    return { answered: true, idle: pids.filter((pid) => !rows.some((row) => row.pid === pid)) };
  } catch (error) {
    // A pooler with no backend to spare lets a client in, and then keeps it waiting.
    return { answered: connected || error instanceof DatabaseError, idle: [] };
  } finally {
    signal.removeEventListener('abort', hangUp);
    void client.end();
    hangUp();
  }
}
