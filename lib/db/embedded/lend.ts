import { setTimeout as sleep } from 'node:timers/promises';
import type { MessagePort } from 'node:worker_threads';
import { Client, type Pool, type PoolClient } from 'pg';
import type { Warn } from '@/lib/db/database';
import { answerCalls, callsTo } from '@/lib/threads/remote';
import { EngineSocket } from './engine-socket';
import { createSessionPool } from './session-pool';

/* The embedded store is one session. Another thread borrows it for a statement, or for a transaction. */

/** ReadyForQuery, outside any transaction. */
const IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1');
/** AuthenticationOk, and then that. */
const GREETING = Buffer.concat([Buffer.from('R\0\0\0\x08\0\0\0\0', 'latin1'), IDLE]);
const LONGEST_REST_MS = 250;

class Lender {
  private loan?: { client: PoolClient; since: number };
  private restUntil = 0;
  private hangUps = 0;

  constructor(private readonly pool: Pool) {}

  async exchange(request: Uint8Array): Promise<Uint8Array> {
    if (request[0] === 0) return GREETING;
    const { client } = this.loan ?? (await this.borrow());
    const { engine } = client.connection.stream as EngineSocket;
    try {
      const answer = await (await engine).exchange(request);
      if (this.loan?.client === client && IDLE.equals(answer.subarray(-IDLE.length))) this.giveBack(false);
      return answer;
    } catch (error) {
      if (this.loan?.client === client) this.giveBack(true);
      throw error;
    }
  }

  /** The next connection rolls back what the borrower has left open. */
  hangUp(): void {
    this.hangUps += 1;
    this.giveBack(true);
  }

  private async borrow() {
    const { hangUps } = this;
    if (this.restUntil > performance.now()) await sleep(this.restUntil - performance.now());
    const client = await this.pool.connect();
    if (hangUps === this.hangUps) return (this.loan = { client, since: performance.now() });
    client.release();
    throw new Error('Connection terminated');
  }

  /** A loan that kept this thread's own statements waiting is followed by as long a time for them. */
  private giveBack(isSpoilt: boolean): void {
    if (!this.loan) return;
    const now = performance.now();
    if (this.pool.waitingCount > 0) this.restUntil = now + Math.min(now - this.loan.since, LONGEST_REST_MS);
    this.loan.client.release(isSpoilt);
    this.loan = undefined;
  }
}

export function lendSession(pool: Pool, port: MessagePort): void {
  const lender = new Lender(pool);
  answerCalls(port, lender);
  port.once('close', () => lender.hangUp());
}

/** The session's prepared statements are its owner's, who may have given the same names. */
class UnpreparedClient extends Client {
  override query(...[query, ...rest]: unknown[]): never {
    const unnamed = (query as { name?: string }).name ? { ...(query as object), name: undefined } : query;
    return Reflect.apply(super.query, this, [unnamed, ...rest]) as never;
  }
}

export function borrowSession(port: MessagePort, warn: Warn): Pool {
  const lender = callsTo<Pick<Lender, 'exchange' | 'hangUp'>>(port);
  const engine = Promise.resolve({ exchange: (request: Uint8Array) => lender('exchange', request) });
  const stream = () => new EngineSocket(engine, () => void lender('hangUp').catch(() => undefined));
  return createSessionPool({ stream, Client: UnpreparedClient }, warn);
}
