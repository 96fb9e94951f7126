import { GateError } from '@/lib/core/errors';
import type { Staff } from '@/lib/domain/permissions';
import type { RunState } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { marksFor } from './marks';

/** Whether this reader may have every original of the run as it is stored. */
export async function seesWholeRun(gate: Gate, who: Staff, run: RunState): Promise<boolean> {
  const marks = await marksFor(gate, who);
  if (marks.none) return true;
  if (marks.covers(run)) return false;
  // A call of a tool that the context lacks is blocked, and its parameters are stored all the same.
  const marked = marks.tools().map(({ tool, until }) => ({ tool, created_at: { lt: until } }));
  const where = { tenant_id: who.tenantId, run_id: run.run_id, OR: marked };
  return (await gate.db.prisma.step.findFirst({ where, select: { seq: true } })) === null;
}

/** For what cannot be masked, since its hashes must hold or its content is used: a bundle, a fork. */
export async function authoriseWholeRun(gate: Gate, who: Staff, run: RunState): Promise<void> {
  if (await seesWholeRun(gate, who, run)) return;
  throw new GateError('forbidden', 'This run may hold sensitive fields, so this needs the auditor role.', {
    roles: ['auditor'],
  });
}
