import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { packagePath } from '@/lib/settings/package-path';
import type { AnyStore } from './scratch';

/** The built `trisluice serve`, in a process of its own, on a free loopback port. */
export async function startServer({ url: databaseUrl, dataDir }: AnyStore, logLevel = 'warn') {
  const child = spawn(
    process.execPath,
    [...process.execArgv, packagePath('bin/trisluice.js'), 'serve', '--port', '0'],
    {
      env: {
        PATH: process.env.PATH,
        NODE_ENV: 'production',
        DATABASE_URL: databaseUrl,
        TRISLUICE_DATA: dataDir,
        TRISLUICE_LOG_LEVEL: logLevel,
      },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const ended = once(child, 'exit');
  process.once('exit', () => child.kill('SIGKILL'));
  for await (const line of createInterface(child.stdout)) {
    const url = /^Trisluice is running at (\S+)/.exec(line)?.[1];
    if (url) return { url, pid: child.pid as number, close: () => (child.kill(), ended) };
  }
  throw new Error('The server did not start.');
}
