import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { JOBS } from './jobs';
import { scratch } from '../scratch';
import type { ContenderName } from './worker';

export type Entrant = Awaited<ReturnType<typeof enter>>;

/** A contender with a process and a database of its own, so that none pays for another's garbage or rows. */
export async function enter(serverUrl: string, name: ContenderName) {
  const store = await scratch(serverUrl);
  // Nothing else of the environment is passed on: the peers would take it as leave to send traces.
  const env = { PATH: process.env.PATH, NODE_ENV: 'production' as const };
  const child = fork(new URL('worker.js', import.meta.url), [name, store.url, store.dataDir], { env });
  const ended = once(child, 'exit');

  async function answer(): Promise<number> {
    const [figure] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
    if (typeof figure !== 'number') throw new Error(`The process of "${name}" ended.`);
    return figure;
  }
  function measure<Job extends keyof typeof JOBS>(job: Job, options: Parameters<(typeof JOBS)[Job]>[1]) {
    child.send({ job, options });
    return answer();
  }
  async function close() {
    if (child.connected) child.disconnect();
    await ended;
    await store.remove();
  }

  await answer().catch((error: unknown) => close().then(() => Promise.reject(error)));
  return { name, store, measure, close };
}
