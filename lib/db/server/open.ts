import { Client, type ClientBase, type ClientConfig } from 'pg';
import { messageOf } from '@/lib/core/errors';
import type { Store, Warn } from '@/lib/db/database';
import { createPool } from '@/lib/db/pool';
import { Notifications } from './notifications';
import { SilenceWatch } from './silence';

const POOL_SIZE = 10;
const CONNECT_TIMEOUT_MS = 5_000;
const KEEP_ALIVE_MS = 10_000;

/**
 * Whatever the server's defaults: Prisma writes instants with no zone, a commit must be on disk when it is
 * acknowledged, and a node that vanishes inside a transaction must not keep its locks.
 */
const SESSION = `SET TIME ZONE 'UTC';
  SET idle_in_transaction_session_timeout = '60s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** It connects when it is first used. */
export function openServerPool(url: string, size: number, warn: Warn) {
  const config: ClientConfig = {
    connectionString: url,
    fallback_application_name: 'trisluice',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
  };
  const watch = new SilenceWatch(config, warn);
  const onConnect = (client: ClientBase) => client.query(SESSION).then(() => watch.identify(client));
  return { config, watch, pool: createPool({ ...config, Client: watch.Client, max: size, onConnect }, warn) };
}

export async function openServerStore(url: string, warn: Warn): Promise<Store> {
  const { config, watch, pool } = openServerPool(url, POOL_SIZE, warn);
  const { host, port, database } = new Client(config);
  const notifications = new Notifications(() => new watch.Client(config), warn);
  try {
    await notifications.connect();
  } catch (cause) {
    watch.close();
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    throw new Error(`Cannot connect to the database "${database}" at ${host}:${port}: ${reason}.`, { cause });
  }

  return {
    pool,
    notify: (message) => notifications.send(message),
    onNotify: (listener) => notifications.listen(listener),
    close: async () => {
      await Promise.all([notifications.close(), pool.end()]).finally(() => watch.close());
    },
  };
}
