import { z } from 'zod';
import { GateError, isGateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { suiteName } from '@/lib/core/wire-suites';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { seesWholeRun } from '@/lib/services/runs/masks';

/** A name that no suite or case could have is not found, like any other. */
export function known(name: unknown): string {
  const parsed = suiteName.safeParse(name);
  if (parsed.success) return parsed.data;
  throw new GateError('not_found', 'There is no such suite or case.');
}

export const suiteKey = (who: Staff, name: unknown) => ({ tenant_id: who.tenantId, suite: known(name) });

/** A suite is there while it has a case or a report. */
export async function findSuite({ db: { prisma } }: Gate, who: Staff, name: string) {
  const where = suiteKey(who, name);
  const select = { suite: true };
  if (
    (await prisma.testCase.findFirst({ where, select })) ??
    (await prisma.testReport.findFirst({ where, select }))
  )
    return where;
  throw new GateError('not_found', `There is no suite "${name}".`);
}

/** For a suite that comes to be by this request, so that a bad name is told as one. */
export const newSuiteKey = (who: Staff, suite: unknown) => ({
  tenant_id: who.tenantId,
  ...parseInput(z.object({ suite: suiteName }), { suite }),
});

/** Only a root's record names its descendants, so only a root brings them to a case. */
export async function descendantsOf({ db }: Gate, { tenantId }: Staff, runId: string): Promise<string[]> {
  const find = async (where: object) => {
    const rows = await db.prisma.run.findMany({
      where: { tenant_id: tenantId, ...where },
      select: { run_id: true },
      orderBy: { started_at: 'asc' },
    });
    return rows.map(({ run_id }) => run_id);
  };
  const all: string[] = [];
  for (let level = await find({ run_id: runId, parent_run_id: null }); level.length > 0; all.push(...level))
    level = await find({ parent_run_id: { in: level } });
  return all;
}

export async function seesRunWhole(gate: Gate, who: Staff, runId: string): Promise<boolean> {
  try {
    return await seesWholeRun(gate, who, (await authoriseRun(gate, who, runId)).run);
  } catch (error) {
    if (isGateError(error) && (error.code === 'run_not_found' || error.code === 'run_removed')) return false;
    throw error;
  }
}
