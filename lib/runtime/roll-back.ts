import { GateError } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import { Draft } from '@/lib/domain/run/draft';
import { planRollback, rollbackRunId } from '@/lib/domain/run/rollback';
import type { Operation } from '@/lib/domain/run/state';
import { readRun, type RunRef } from '@/lib/log/read';
import type { Gate } from './gate';
import { consult, transact } from './transact';

export interface RollbackRequest {
  /** With none, the gate asks, for harm that it observed. */
  person?: Person;
  reason: string;
  again?: boolean;
}

/**
 * Proposes an operation's compensating call in a run of its own, and returns that run. Its id follows from the
 * operation, so those who race, or ask again after a crash, all come to the same call.
 */
export async function proposeRollback(
  gate: Gate,
  ref: RunRef,
  step: Operation,
  { person, reason, again }: RollbackRequest,
): Promise<RunRef> {
  const asker = person ? { person } : ({ gate: true } as const);
  const { step_id, dispatch } = step;
  const last = step.rollback && (await readRun(gate.db, { ...ref, runId: step.rollback.run_id }));
  const anew = !last || (again && last.status !== 'running' && last.status !== 'completed');
  const attempt = (step.rollback?.attempt ?? 0) + (anew ? 1 : 0);
  const own = { ...ref, runId: rollbackRunId(dispatch.operation_id, attempt) };

  if (!(await readRun(gate.db, own))) {
    const plan = await consult(gate, ref, [step_id], ({ run }, facts) =>
      planRollback(new Draft(ref.runId, run, facts), step),
    );
    // A rollback that raced this one may be what has moved the target.
    if ('error' in plan && !(await readRun(gate.db, own))) {
      await transact(gate, ref, { kind: 'note_rollback', ...asker, step_id, outcome: plan });
      throw new GateError(plan.error, plan.reason, { operation_id: dispatch.operation_id });
    }
    if (!('error' in plan)) await transact(gate, own, { kind: 'start_rollback', ...asker, plan, reason });
  }
  await transact(gate, ref, {
    kind: 'note_rollback',
    ...asker,
    step_id,
    outcome: { run_id: own.runId, attempt },
  });
  return own;
}
