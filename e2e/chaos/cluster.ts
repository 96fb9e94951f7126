import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const DEBIAN = '/usr/lib/postgresql';
const START_ATTEMPTS = 20;

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** The folder that holds `initdb` and `postgres`. Debian keeps it off the PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return [...(process.env.PATH ?? '').split(delimiter), ...versions.map((v) => join(DEBIAN, v, 'bin'))].find(
    (folder) => ['initdb', 'postgres'].every((program) => existsSync(join(folder, program))),
  );
}

/** A PostgreSQL server of the caller's own, in a temporary folder, with fsync on. */
export async function startCluster() {
  const programs = findPostgres();
  if (!programs) {
    throw new Error(
      'PostgreSQL’s programs `initdb` and `postgres` were not found. Install them (on Debian: ' +
        '`apt-get install postgresql`) or put them on the PATH. `--store embedded` needs neither.',
    );
  }
  const owner = unprivileged();
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-cluster-'));
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = {
    ...owner,
    cwd: folder,
    env: { LC_ALL: 'C' } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv,
  };
  const port = await freePort();
  const settings = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=on'];
  const args = ['-D', 'data', ...settings.flatMap((setting) => ['-c', setting])];
  const [initdb, postgres] = [join(programs, 'initdb'), join(programs, 'postgres')];
  let postmaster: ChildProcess | undefined;

  /** Each backend leads a process group of its own. The postmaster is stopped first, so that it forks no more. */
  function signal(name: 'SIGKILL' | 'SIGSTOP' | 'SIGCONT'): void {
    if (!postmaster?.kill('SIGSTOP')) return;
    for (const pid of childrenOf(postmaster)) process.kill(pid, name);
    postmaster.kill(name);
  }

  /** It refuses to start while a process of the last one still holds the shared memory. */
  async function start(attempt = 1): Promise<void> {
    const child = (postmaster = spawn(postgres, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] }));
    let log = '';
    const ready = await new Promise<boolean>((resolve) => {
      child.once('close', () => resolve(false));
      child.stderr.on('data', (text) => {
        log = (log + text).slice(-10_000);
        if (log.includes('ready to accept connections')) resolve(true);
      });
    });
    if (ready) return;
    if (attempt === START_ATTEMPTS) throw new Error(`PostgreSQL did not start:\n${log}`);
    await sleep(250);
    return start(attempt + 1);
  }

  /** Unlike SIGKILL, this lets it give its shared memory back. */
  function quit(): void {
    signal('SIGCONT');
    postmaster?.kill('SIGQUIT');
  }
  function abandon(): void {
    quit();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  async function end(how: () => void): Promise<void> {
    if (!postmaster || postmaster.exitCode !== null || postmaster.signalCode !== null) return;
    const ended = once(postmaster, 'close');
    how();
    await ended;
  }
  async function close(): Promise<void> {
    await end(quit);
    process.off('exit', abandon);
    abandon();
  }

  process.once('exit', abandon);
  try {
    const init = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
    await promisify(execFile)(initdb, init, options);
    await start();
  } catch (error) {
    await close();
    throw error;
  }
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    /** SIGKILL for the postmaster and every backend. The next start recovers from the write-ahead log. */
    kill: () => end(() => signal('SIGKILL')),
    start: () => start(),
    /** Its connections stay open, and nothing comes out of them. */
    freeze: () => signal('SIGSTOP'),
    thaw: () => signal('SIGCONT'),
    close,
  };
}

/** PostgreSQL refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

function childrenOf({ pid }: ChildProcess): number[] {
  return execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([child, parent]) => (child && parent === pid ? [child] : []));
}

/** Below the range that the system hands out, so that nothing is given it while the server is down. */
async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(probe.close(), 'close');
  return port;
}
