import { randomBytes, randomUUID } from 'node:crypto';
import type { Store } from './scratch';

/** About 300 bytes of JSON, most of it random, so that no store gains by compressing it. */
export function payload(n: number) {
  return {
    id: randomUUID(),
    to: `payee${n}@example.test`,
    amount: 1 + (n % 1000),
    currency: 'EUR',
    tags: ['invoice', 'supplier'],
    memo: randomBytes(80).toString('hex'),
  };
}

export type Payload = ReturnType<typeof payload>;

/** The work that is made durable. It runs in the caller's process and takes no time. */
export type Tool = (params: Payload) => Payload;

export interface Contender {
  /** One whole run that calls `tool` `count` times. Each call's parameters and result are stored. */
  steps(count: number, tool: Tool): Promise<unknown>;
  /**
   * Starts a run that waits for approval before it calls `tool`. The function that it resolves to approves, and
   * resolves when the run has ended.
   */
  request?(tool: Tool): Promise<() => Promise<unknown>>;
  close?(): Promise<unknown>;
}

/** A store of the contender's own. */
export interface Setting extends Store {
  payload: typeof payload;
}
