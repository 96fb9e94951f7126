import { setTimeout as sleep } from 'node:timers/promises';

export interface GateRequest {
  method: 'GET' | 'POST';
  /** Under `/api/v1`. */
  path: string;
  /** A string is JSON text already. */
  body?: object | string;
  /** How long the gate may hold its answer back while the step is open. */
  waitSeconds?: number;
  /** An approver's question may end that wait. */
  questions?: boolean;
  signal?: AbortSignal;
}

/** All that the SDK says to the gate passes through one of these. Every request is safe to send again. */
export type Transport = <Answer>(request: GateRequest) => Promise<Answer>;

/** Rejects with the signal's own reason, as `fetch` does. */
export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
