import { id } from '@/lib/core/wire';
import { GateError } from '@/lib/core/errors';
import type { Principal } from '@/lib/domain/permissions';
import { noSuchRun } from '@/lib/domain/run/draft';
import type { RunRef } from '@/lib/log/read';

/** A run in the asker's own tenant. An id that no run could have is not found, like any other. */
export function runRef(who: Principal, runId: unknown): RunRef {
  const parsed = id.safeParse(runId);
  if (!parsed.success) throw noSuchRun(String(runId).slice(0, 128));
  return { tenantId: who.tenantId, runId: parsed.data };
}

export function stepId(value: unknown): string {
  const parsed = id.safeParse(value);
  if (!parsed.success) throw new GateError('step_not_found', 'The run has no such step.');
  return parsed.data;
}
