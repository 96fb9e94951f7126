import { Duplex } from 'node:stream';
import type { MessagePort } from 'node:worker_threads';

/** The most that is on its way at once, so that neither thread ever copies a large answer in one go. */
const PIECE_BYTES = 256 * 1024;

type Message = Uint8Array | 'more' | 'end';

/** What `node:http` takes for a socket, between two threads. No address leads to it. */
export class PortSocket extends Duplex {
  private onRoom?: () => void;
  private owesRoom = false;
  private heardEnd = false;
  private portClosed = false;

  constructor(private readonly port: MessagePort) {
    super({ allowHalfOpen: false });
    port.on('message', (message: Message) => this.receive(message));
    port.once('close', () => {
      this.portClosed = true;
      // An answer that came whole is still read, though its request may not have been.
      if (this.heardEnd) this.onRoom?.();
      else this.destroy();
    });
  }

  setTimeout(): this {
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  override _read(): void {
    if (this.owesRoom) this.post('more');
    this.owesRoom = false;
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const [only] = writes;
    this.send(
      writes.length === 1 && only ? only.chunk : Buffer.concat(writes.map(({ chunk }) => chunk)),
      done,
    );
  }

  override _final(done: () => void): void {
    this.post('end');
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port.close();
    done(error);
  }

  private send(bytes: Buffer, done: () => void): void {
    this.onRoom = undefined;
    if (bytes.length === 0 || this.portClosed) return done();
    this.onRoom = () => this.send(bytes.subarray(PIECE_BYTES), done);
    // A copy, because a view would take the whole of its buffer along.
    const piece = new Uint8Array(bytes.subarray(0, PIECE_BYTES));
    this.port.postMessage(piece, [piece.buffer]);
  }

  private post(message: Message): void {
    this.port.postMessage(message);
  }

  private receive(message: Message): void {
    if (message === 'more') return this.onRoom?.();
    if (message === 'end') {
      this.heardEnd = true;
      return void this.push(null);
    }
    this.owesRoom = true;
    if (this.push(message)) this._read();
  }
}
