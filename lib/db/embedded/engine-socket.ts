import { Duplex } from 'node:stream';
import type { Engine } from './engine';

const STARTUP = '\0';
const TERMINATE = 'X';
/** The messages after which a client waits: start-up, Query, Sync and Flush. */
const ENDS_A_REQUEST = new Set([STARTUP, 'Q', 'S', 'H']);

/**
 * What `pg` takes for a socket. No address leads to it, so no other process can reach the store.
 * `pg` writes one whole message at a time. They go to the engine a request at a time, because PGlite says that it
 * is ready after each delivery that fails, and one such answer too many would be taken for the next query's.
 */
export class EngineSocket extends Duplex {
  private request: Buffer[] = [];

  constructor(
    readonly engine: Promise<Pick<Engine, 'exchange'>>,
    private readonly onEnd?: () => void,
  ) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): this {
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  override _read(): void {
    // Answers are pushed as they come.
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.onEnd?.();
    done(error);
  }

  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    const type = message.toString('latin1', 0, 1);
    if (type === TERMINATE) this.destroy();
    else this.request.push(message);
    if (!ENDS_A_REQUEST.has(type)) return done();

    const request = Buffer.concat(this.request.splice(0));
    this.engine
      .then((engine) => engine.exchange(request))
      .then((answer) => {
        done();
        this.push(answer);
      }, done);
  }
}
