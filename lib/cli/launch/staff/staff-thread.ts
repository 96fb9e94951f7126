import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import type { SharedStore } from '@/lib/db/share';
import { lendServers } from '@/lib/executors/lent';
import { dispatchApproved } from '@/lib/runtime/dispatch';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { PortSocket } from '@/lib/threads/port-socket';
import { answerCalls, callsTo, type Remote } from '@/lib/threads/remote';
import { forward, forwardUpgrade } from './forward';
import type { JudgingCalls, StaffCalls, StaffOptions } from './terms';

/** The build puts `main.ts` of this folder there. */
const ENTRY = new URL('./staff.js', import.meta.url);
const RESTART_MS = 1_000;

const unheeded = () => undefined;

/** The thread for the console, the staff's API and the sweeps, as the thread that judges calls sees it. */
export class StaffThread {
  private worker!: Worker;
  private call!: Remote<StaffCalls>;
  /** Set while it is meant to serve. If it ends meanwhile, another takes its place. */
  private reopen?: () => Promise<void>;

  /** It loads its code while the launcher opens the store, and holds no process open until it serves. */
  constructor(private readonly logger: Logger) {
    this.load();
  }

  async open(gate: Gate, share: () => SharedStore, options: StaffOptions): Promise<void> {
    const open = () => {
      const { port1, port2 } = new MessageChannel();
      answerCalls<JudgingCalls>(port1, {
        ...lendServers(gate.executors),
        dispatch: (ref, stepId) =>
          dispatchApproved(gate, ref, stepId, (command) => transact(gate, ref, command)),
      });
      const { way, hints } = share();
      return this.call('open', options, port2, way, hints);
    };
    await open();
    this.reopen = open;
  }

  readonly answer = (request: IncomingMessage, response: ServerResponse) =>
    forward(request, response, () => this.connect());

  readonly upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) =>
    forwardUpgrade(request, socket, head, this.connect());

  /** It still answers afterwards. */
  async settle(): Promise<void> {
    this.reopen = undefined;
    await this.call('settle').catch(unheeded);
  }

  async close(): Promise<void> {
    this.reopen = undefined;
    await this.call('closeStore').catch(unheeded);
    await this.worker.terminate();
  }

  /** While there is no thread, a connection ends at once. */
  private connect(): Duplex {
    const { port1, port2 } = new MessageChannel();
    this.call('connect', port2).catch(unheeded);
    return new PortSocket(port1);
  }

  private load(): void {
    const { port1, port2 } = new MessageChannel();
    this.call = callsTo(port1);
    this.worker = new Worker(ENTRY, { workerData: port2, transferList: [port2] });
    this.worker.on('error', (err) => this.logger.error({ err }, 'The staff thread failed.'));
    this.worker.once('exit', () => setTimeout(() => this.replace(), RESTART_MS).unref());
    for (const handle of [port1, this.worker]) handle.unref();
  }

  private replace(): void {
    if (!this.reopen) return;
    this.logger.warn('The staff thread has ended. Starting another.');
    this.load();
    this.reopen().catch((err: unknown) => {
      this.logger.error({ err }, 'The staff thread did not start.');
      return this.worker.terminate();
    });
  }
}
