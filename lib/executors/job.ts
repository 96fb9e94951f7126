import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { CallCode } from '@/lib/core/vocabulary';
import type { CompiledTool } from '@/lib/domain/policy/compile';

export interface Job {
  tenantId: string;
  tool: CompiledTool;
  params: JsonObject;
  /** The target's state as it was last read, for templates. */
  current?: Json;
  operationId: string;
}

// Reasons reach the agent. They never quote a library's error, which may hold a URL, a header or a path.

export function notSent(code: CallCode, why: string): Outcome {
  return { status: 'failed', code, reason: `${why} Nothing was sent.` };
}

/** The request may have reached the target, and nothing says what came of it. */
export function inDoubt(job: Job, code: CallCode, why: string): Outcome {
  if (job.tool.spec.action === 'read') return { status: 'failed', code, reason: why };
  return { status: 'unknown', code, reason: `${why} The call may or may not have taken effect.` };
}
