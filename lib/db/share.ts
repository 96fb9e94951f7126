import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Store, Warn } from './database';
import { borrowSession, lendSession } from './embedded/lend';
import { openServerPool } from './server/open';

/** Few, so that heavy work cannot take all of the database's time either. */
const THREAD_POOL_SIZE = 4;

/** What another thread of this process needs to use the store. Its ports are moved there. */
export interface SharedStore {
  /** A server's address, or the way to the embedded store's session. */
  way: string | MessagePort;
  hints: MessagePort;
}

/** The threads hear of each other's hints as nodes do, and share this one's connection to the other nodes. */
export function shareable(store: Store, url: string | undefined): Store & { share(): SharedStore } {
  const listeners: ((message: string) => void)[] = [];
  const threads = new Set<MessagePort>();
  const tellHere = (message: string) => listeners.forEach((listener) => listener(message));
  const tellThreads = (message: string) => threads.forEach((port) => port.postMessage(message));
  store.onNotify((message) => {
    tellHere(message);
    tellThreads(message);
  });

  function lend(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    lendSession(store.pool, port1);
    return port2;
  }
  return {
    ...store,
    notify(message) {
      store.notify(message);
      tellThreads(message);
    },
    onNotify: (listener) => void listeners.push(listener),
    share() {
      const { port1, port2: hints } = new MessageChannel();
      threads.add(port1);
      port1.once('close', () => threads.delete(port1));
      port1.on('message', (message: string) => {
        tellHere(message);
        store.notify(message);
      });
      return { way: url ?? lend(), hints };
    },
  };
}

export function joinStore({ way, hints }: SharedStore, warn: Warn): Store {
  const server = typeof way === 'string' ? openServerPool(way, THREAD_POOL_SIZE, warn) : undefined;
  const pool = server?.pool ?? borrowSession(way as MessagePort, warn);
  return {
    pool,
    notify: (message) => hints.postMessage(message),
    onNotify: (listener) => void hints.on('message', listener),
    async close() {
      await pool.end().finally(() => server?.watch.close());
      hints.close();
      if (typeof way !== 'string') way.close();
    },
  };
}
