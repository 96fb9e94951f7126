import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { runStream } from '@/lib/domain/run/state';
import { readReferences, type RunCall } from '@/lib/log/references';
import { wasEmptied } from './check-removals';
import type { Verification } from './verification';

export type StoredCall = RunCall & { reference: string | null };

/** Each stored reference is the one that the call's parameters, or its result, give under the configuration. */
export async function checkReferences(
  check: Verification,
  tenant_id: string,
  calls: StoredCall[],
): Promise<void> {
  // They cannot be worked out from a configuration that is itself in doubt.
  if (check.isFaulty({ tenant_id, stream_id: ADMIN_STREAM })) return;
  const supported = await readReferences(check, tenant_id, calls);
  for (const { run, step, reference } of calls) {
    if (supported.get(step)?.includes(reference ?? undefined)) continue;
    const { step_id } = step;
    const stream = { tenant_id, stream_id: runStream(run.run_id) };
    if (check.isFaulty(stream)) continue;
    // An erasure since the rows were read changes the index and the content together.
    const where = { tenant_id, run_id: run.run_id, step_id, reference };
    if ((await check.db.prisma.step.count({ where })) === 0) continue;
    if (reference === null && (await wasEmptied(check, tenant_id, run.run_id))) continue;
    // The next start restores those that an erasure of another call has cleared.
    const chores = { where: { tenant_id, run_id: run.run_id } };
    if (reference === null && (await check.db.prisma.erasureChore.count(chores)) > 0) continue;
    check.fault(stream, `in the steps table, reference of "${step_id}" is not what the log says`);
  }
}
