import { same } from '@/lib/core/canonical';
import type { JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { Call } from '@/lib/core/wire';
import { isInherited } from '@/lib/domain/run/fork';
import type { RunState } from '@/lib/domain/run/state';
import type { LogDatabase } from '@/lib/log/bucket';
import { readStepPage } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { fingerprintOf } from '@/lib/log/twins';

/** The step of a fork's shared start in which this call succeeded, as it was proposed or as a person edited it. */
export async function findSharedWrite(
  db: LogDatabase,
  tenant_id: string,
  run: RunState,
  { step_id, tool, params }: { step_id: string; tool: string; params: JsonObject },
): Promise<string | undefined> {
  const ref = { tenantId: tenant_id, runId: run.run_id };
  const fingerprint = fingerprintOf(tenant_id, run, tool, params);
  // The source made this call once more, as this very step, which lies where the fork is live.
  const where = { tenant_id, run_id: run.forked_from?.run_id ?? '', step_id, fingerprint };
  if ((await db.prisma.step.count({ where })) > 0) return undefined;

  const steps = await readStepPage(db, ref, 0, LIMITS.forkSteps);
  const calls = steps.filter((step) => isInherited(step, 'call')).filter(({ name }) => name === tool);
  const digests = calls.flatMap(({ input_digest, output_digest }) => [input_digest, output_digest]);
  const blobs = await readRunBlobs(db, ref, digests);
  return calls.find(({ input_digest, output_digest }) => {
    const told = blobs.get<Call>(output_digest);
    const versions = [blobs.get(input_digest), told?.params];
    return (!told || told.status === 'succeeded') && versions.some((each) => same(each, params));
  })?.step_id;
}
