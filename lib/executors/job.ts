import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { CallCode } from '@/lib/core/vocabulary';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { Caller } from './caller';

export interface Job {
  tenantId: string;
  tool: CompiledTool;
  params: JsonObject;
  /** The target's state as it was last read, for templates. */
  current?: Json;
  operationId: string;
  /** With none, no credential is used, and no name may lead to a private address. */
  caller?: Caller;
}

// Reasons reach the agent. They never quote a library's error, which may hold a URL, a header or a path.

export function notSent(code: CallCode, why: string): Outcome {
  return { status: 'failed', code, reason: `${why} Nothing was sent.` };
}

/** The gate itself stopped a request before it left. The message is fit for the agent. */
export class Refused extends Error {
  constructor(
    readonly code: CallCode,
    why: string,
  ) {
    super(why);
  }

  get outcome(): Outcome {
    return notSent(this.code, this.message);
  }
}

/** Libraries wrap what is thrown through them. */
export function refusalIn(error: unknown): Refused | undefined {
  if (error instanceof Refused) return error;
  return error instanceof Error ? refusalIn(error.cause) : undefined;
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
