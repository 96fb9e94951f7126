import { GateError } from '@/lib/core/errors';
import type { Agent } from '@/lib/domain/permissions';
import type { Draft } from '@/lib/domain/run/draft';

/** Reads a step, for its agent or for the gate. It is a command so that deadlines are settled first. */
export function look(
  draft: Draft,
  { step_id }: { agent: Agent; step_id: string } | { step_id: string },
): string {
  if (!draft.step(step_id)) throw new GateError('step_not_found', `The run has no step "${step_id}".`);
  return step_id;
}
