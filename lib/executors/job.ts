import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { CallCode } from '@/lib/core/vocabulary';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import type { Caller } from '@/lib/outbound/caller';
import type { Credentials } from '@/lib/outbound/credentials';
import { notSent } from '@/lib/outbound/refused';

export interface Job {
  tenantId: string;
  /** Its data alone, since a job may be sent to another thread. */
  tool: Omit<CompiledTool, 'checks' | 'scopeOf'>;
  params: JsonObject;
  /** The target's state as it was last read, for templates. */
  current?: Json;
  operationId: string;
  /** With none, no credential is used, and no name may lead to a private address. */
  caller?: Caller;
  /** The gate's own reads have none. */
  inFlight?: InFlight;
  /** Of the span around this request, while traces are sent. */
  traceparent?: string;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** What a sender may do in the call's run before it has the outcome. Each rejects if it may not have happened. */
export interface InFlight {
  /** Puts a receipt in the log. */
  keep(receipt: Json): Promise<unknown>;
  /** Makes the lease cover `ms` more. */
  extend(ms: number): Promise<unknown>;
  /** Tells whoever waits for the call. */
  report(progress: Progress): void;
  /** A person's answer, or nothing if none came within `ms`, or before `signal` aborted. */
  ask(question: QuestionBlob, ms: number, signal: AbortSignal): Promise<string | undefined>;
}

/** What an executor is handed beside the job. The tool's time runs from before its credentials were fetched. */
export interface Attempt {
  credentials: Credentials;
  signal: AbortSignal;
  /** A process that was paused may go on before its timers run, so this is asked again before a send, whatever `signal` says. */
  msLeft(): number;
}

export const OUT_OF_TIME = notSent(
  'target_unreachable',
  'The tool’s time ran out before the call could leave.',
);

/** The half of a kind of executor that reaches the target. It sends at most once. */
export interface Runner<Executor> {
  execute(job: Job, executor: Executor, attempt: Attempt): Promise<Outcome>;
  close?(): unknown;
}

/** Settles as `promise` does, or rejects once `signal` aborts. */
export function orAbort<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    promise.then(resolve, reject);
  });
}

/** The request may have reached the target, and nothing says what came of it. */
export function inDoubt(job: Job, code: CallCode, why: string): Outcome {
  if (job.tool.spec.action === 'read') return { status: 'failed', code, reason: why };
  return { status: 'unknown', code, reason: `${why} The call may or may not have taken effect.` };
}
