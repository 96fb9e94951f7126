import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { childEnvironment } from '@/lib/settings/child-environment';
import { packagePath } from '@/lib/settings/package-path';
import { readServerFile } from '@/lib/settings/server-file';
import { type ScratchStore, scratchStore } from './database';

export interface Ended {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface CliOptions {
  stdin?: string;
  env?: Record<string, string>;
  cwd?: string;
}

export interface ServerOptions {
  command?: 'serve' | 'demo';
  args?: string[];
  env?: Record<string, string>;
  store?: ScratchStore;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** Starts the built `trisluice`, with none of this process's own settings. */
export function spawnCli(args: string[], { stdin = '', env, cwd }: CliOptions = {}) {
  const child = spawn(process.execPath, [packagePath('bin/trisluice.js'), ...args], {
    cwd,
    env: { ...childEnvironment(), ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => undefined).end(stdin);

  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const ended = once(child, 'close').then(([code]): Ended => {
    process.off('exit', kill);
    return { code, ...output };
  });

  /** Resolves once standard output matches, and rejects if the process ends first. */
  function printed(pattern: RegExp): Promise<RegExpMatchArray> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const match = output.stdout.match(pattern);
        if (!match) return;
        child.stdout.off('data', look);
        resolve(match);
      };
      child.stdout.on('data', look);
      look();
      void ended.then(({ code, stderr }) => reject(new Error(`trisluice ended with ${code}:\n${stderr}`)));
    });
  }
  return { child, output, ended, printed };
}

/** The real, built server in a process of its own, on a scratch store and a free loopback port. */
export async function startServer({
  command = 'serve',
  args = [],
  env: extra,
  store: given,
}: ServerOptions = {}) {
  const store = given ?? (await scratchStore());
  const { dataDir } = store;
  const env = { TRISLUICE_DATA: dataDir, ...(store.url && { DATABASE_URL: store.url }), ...extra };

  async function launch(port: string) {
    const running = spawnCli([command, '--port', port, ...args], { env, cwd: dataDir });
    await running.printed(/Trisluice is running at /);
    const file = readServerFile(dataDir);
    if (!file) throw new Error('The server left no file in its data folder.');
    return { ...running, ...file };
  }
  let current = await launch('0').catch(async (error) => {
    await store.remove();
    throw error;
  });

  function signal(name: NodeJS.Signals): Promise<Ended> {
    current.child.kill(name);
    return current.ended;
  }
  return {
    url: current.url,
    dataDir,
    store,
    /** The variables that lead a command to this server. */
    env,
    /** It changes at every start. */
    get operatorToken() {
      return current.token;
    },
    /** What the latest start has written so far. */
    get output() {
      return current.output;
    },
    printed: (pattern: RegExp) => current.printed(pattern),
    /** Runs a command against this server, to its end. It does not throw on a non-zero exit. */
    cli: (cliArgs: string[], options: CliOptions = {}) =>
      spawnCli(cliArgs, { ...options, env: { ...env, ...options.env } }).ended,
    signal,
    kill: () => signal('SIGKILL'),
    /** Starts it again on the same port and store, after stopping it if it still runs. */
    async restart() {
      await signal('SIGTERM');
      current = await launch(new URL(current.url).port);
    },
    /** Stops it cleanly, and removes its store. */
    stop: () => signal('SIGTERM').finally(store.remove),
  };
}
