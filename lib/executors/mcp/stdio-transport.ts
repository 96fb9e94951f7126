import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { markNumbers } from '@/lib/core/exact-numbers';
import { LIMITS } from '@/lib/core/limits';
import type { Mask } from '@/lib/domain/config/credentials/mask';
import { readMaskedLines, type SourceLog } from '@/lib/executors/diagnostics';
import { childEnvironment } from '@/lib/settings/child-environment';
import { pacedText } from '@/lib/threads/paced';

const STDERR_CHARS = 2000;

/**
 * Waits for its input to close, which the kernel sees to even if we are killed, then ends the process
 * group `$1`. The server has a second to leave by itself.
 */
const REAPER = 'read _; sleep 1; kill -s TERM -- "-$1" && sleep 2 && kill -s KILL -- "-$1"';

/** MCP over a child's pipes. Unlike the SDK's transport, it leaves behind neither the child nor the child's children. */
export class ChildTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];
  /** The end of what the server wrote to standard error, and how it exited. For admins only. */
  lastWords = '';

  private unfinished = { text: '', bytes: 0 };
  private child?: ChildProcessWithoutNullStreams;
  private closed?: Promise<void>;
  private reap?: () => void;

  constructor(
    private readonly command: string[],
    private readonly env: Record<string, string>,
    private readonly log: SourceLog,
    private readonly mask: Mask,
    private readonly cwd?: string,
  ) {}

  async start(): Promise<void> {
    const [program = '', ...args] = this.command;
    const env = childEnvironment() as NodeJS.ProcessEnv;
    // `spawn` would blame the program.
    if (this.cwd && !existsSync(this.cwd)) throw new Error(`Its folder ${this.cwd} does not exist.`);
    const child = spawn(program, args, { env: { ...env, ...this.env }, cwd: this.cwd, detached: true });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    this.child = child;

    const reaper = spawn('/bin/sh', ['-c', REAPER, 'trisluice-reaper', String(child.pid)], {
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    reaper.unref();
    this.reap = () => reaper.stdin.destroy();

    for (const part of [reaper, child, child.stdin]) part.on('error', (error) => this.onerror?.(error));
    const hearErrors = (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-STDERR_CHARS);
      this.log('info', { stderr: text.trimEnd() }, 'An MCP server wrote to standard error');
    };
    // Each fails if its pipe is destroyed.
    const read = Promise.allSettled([
      this.readMessages(child.stdout),
      readMaskedLines(child.stderr, this.mask, hearErrors),
    ]);
    child.once('exit', () => {
      this.reap?.();
      // A process that the server left behind may hold the pipes open.
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), 500).unref();
    });
    this.closed = new Promise((resolve) => {
      child.once('close', async (code, signal) => {
        await read;
        this.lastWords = `${this.lastWords.trimEnd()}\nIt exited with ${signal ?? `code ${code}`}.`;
        this.onclose?.();
        resolve();
      });
    });
  }

  /** False from the moment that the server is known to be going, which is before `onclose`. */
  get writable(): boolean {
    return this.child?.stdin.writable ?? false;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.child?.stdin.end();
    this.reap?.();
    await this.closed;
  }

  private async readMessages(output: Readable): Promise<void> {
    for await (const piece of pacedText(output)) this.receive(piece);
  }

  private receive(chunk: string): void {
    for (let from = 0, to; from < chunk.length; from = to) {
      to = chunk.indexOf('\n', from) + 1 || chunk.length;
      const part = chunk.slice(from, to);
      const text = this.unfinished.text + part;
      const bytes = this.unfinished.bytes + Buffer.byteLength(part);
      this.unfinished = { text: '', bytes: 0 };
      if (bytes > LIMITS.mcpMessageBytes) {
        this.onerror?.(new Error(`A message passed ${LIMITS.mcpMessageBytes} bytes.`));
        void this.close();
      } else if (part.endsWith('\n')) this.deliver(text);
      else this.unfinished = { text, bytes };
    }
  }

  private deliver(line: string): void {
    // Many servers print a banner, or their log, on the wrong stream.
    if (!line.trimStart().startsWith('{')) return;
    try {
      this.onmessage?.(deserializeMessage(markNumbers(line)));
    } catch (error) {
      if (!(error instanceof SyntaxError)) this.onerror?.(error as Error);
    }
  }
}
