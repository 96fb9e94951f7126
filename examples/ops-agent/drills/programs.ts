import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { listen } from '../../shared/listen';

const LOOK_EVERY_MS = 250;

/** The first answer that is not empty, or nothing once the time is up. */
export async function eventually<Value>(
  seconds: number,
  look: () => Promise<Value | undefined | false>,
): Promise<Value | undefined> {
  for (const until = Date.now() + seconds * 1000; Date.now() < until; await sleep(LOOK_EVERY_MS)) {
    const found = await look();
    if (found) return found;
  }
  return undefined;
}

/** Holds a free port, so that nothing else takes it before the program that it is meant for starts. */
export async function reserveHost() {
  const { host, close } = await listen(new Hono(), 0);
  let closed: Promise<void> | undefined;
  return { host, release: () => (closed ??= close()) };
}

export type Reserved = Awaited<ReturnType<typeof reserveHost>>;

/** Starts a program, and resolves once `ready` answers 200 with the function that stops it. */
export async function startProgram(
  command: string,
  args: string[],
  ready: string,
  env = process.env,
): Promise<() => Promise<void>> {
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'], env });
  let said = '';
  child.stderr.on('data', (text: Buffer) => (said = (said + text.toString()).slice(-2_000)));
  let ended = false;
  const exit = once(child, 'close')
    .catch(
      (error: Error) =>
        (said = `${error.message}. On Debian: apt-get install prometheus prometheus-alertmanager`),
    )
    .finally(() => (ended = true));
  async function stop() {
    child.kill();
    await exit;
  }
  const up = await eventually(120, async () => ended || (await fetch(ready).catch(() => undefined))?.ok);
  if (up && !ended) return stop;
  await stop();
  throw new Error(`${command} did not start: ${said}`);
}
