import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { childEnvironment } from '@/lib/settings/child-environment';

export interface NodeOptions {
  /** The script that is `trisluice`. */
  cli: string;
  env: Record<string, string>;
  /** Every start adds to it. */
  logFile: string;
}

/** One `trisluice serve`, through all its lives. */
export class GateNode {
  /** Absent while it is down. Each start has a port of its own, since another program may have taken the last. */
  url?: string;
  /** Resolves with the signal or the exit code that ended the latest start. */
  ended: Promise<string | number | null> = Promise.resolve(null);
  /** How each start ended that was not sent `kill`. */
  readonly deaths: (string | number | null)[] = [];
  private child?: ChildProcess;

  constructor(private readonly options: NodeOptions) {}

  async start(more: Record<string, string> = {}): Promise<void> {
    const { cli, env, logFile } = this.options;
    const log = openSync(logFile, 'a');
    const child = (this.child = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
      env: { ...childEnvironment(), ...env, ...more },
      stdio: ['ignore', 'pipe', log],
    }));
    closeSync(log);
    const kill = () => child.kill('SIGKILL');
    process.once('exit', kill);
    this.ended = new Promise((resolve) =>
      child.once('close', (code, signal) => {
        process.off('exit', kill);
        this.url = undefined;
        if (this.child === child) this.deaths.push(signal ?? code);
        resolve(signal ?? code);
      }),
    );
    this.url = await new Promise<string>((resolve, reject) => {
      let printed = '';
      child.stdout?.on('data', (text) => {
        const url = /running at (\S+)\n/.exec((printed += text))?.[1];
        if (url) resolve(url);
      });
      child.once('close', () => {
        if (!printed)
          reject(new Error(`A node did not start:\n${readFileSync(logFile, 'utf8').slice(-2_000)}`));
      });
    });
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = this.url = undefined;
    child?.kill('SIGKILL');
    await this.ended;
  }

  pause(): void {
    this.child?.kill('SIGSTOP');
  }

  resume(): void {
    this.child?.kill('SIGCONT');
  }
}
