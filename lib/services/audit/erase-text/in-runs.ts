import { isGateError } from '@/lib/core/errors';
import { wholly } from '@/lib/domain/run/erasure/plan';
import type { RunRef } from '@/lib/log/read';
import { readRunBatch } from '@/lib/queries/audit/content';
import { UnderHold } from '@/lib/runtime/erasure/apply';
import { eraseInRun, NotErasable, planErasure } from '@/lib/runtime/erasure/erase-run';
import type { Finding } from '@/lib/views/audit/erasure/findings';
import { type RunHits, searchRuns } from './search-runs';
import type { Sweep } from './sweep';

/** The first pass may spare what another step shares, and takes no step whole for its reference. */
const PASSES = 3;

const isErasable = (hits: RunHits | undefined): hits is RunHits =>
  hits !== undefined && hits.blobs.size + hits.steps.length > 0;

const wantedOf = ({ blobs, steps }: RunHits) =>
  blobs.size > 0 ? { digests: [...blobs.keys()] } : { losses: wholly(steps) };

/** Nothing is told as erased until a new search of the run has found it gone. */
async function settle({ gate, sought, by }: Sweep, ref: RunRef, hits: RunHits): Promise<Partial<Finding>> {
  let left: RunHits | undefined = hits;
  try {
    if (!by && isErasable(hits)) await planErasure(gate, ref, wantedOf(hits));
    for (let pass = 1; by && isErasable(left); pass++) {
      if (pass > PASSES) return { stays: 'failed' };
      await eraseInRun(gate, ref, wantedOf(left), by);
      const range = { tenantId: ref.tenantId, first: ref.runId, last: ref.runId };
      left = (await searchRuns(gate, range, sought)).get(ref.runId);
    }
    return {};
  } catch (error) {
    if (!isGateError(error)) throw error;
    if (error instanceof UnderHold) return { stays: 'legal_hold', needed_by: error.runId };
    // One damaged run must not keep the others from being erased.
    if (!(error instanceof NotErasable)) return { stays: 'failed' };
    return { stays: error.obstacle, needed_by: error.runId === ref.runId ? undefined : error.runId };
  }
}

/** Goes through the runs that come after one. It gives the last that it finished, or nothing once it has done them all. */
export async function sweepRuns(sweep: Sweep, after: string): Promise<string | undefined> {
  const { gate, tenantId, sought } = sweep;
  for (let done = after; ;) {
    const batch = (await readRunBatch(gate.db, tenantId, done)).map(({ run_id }) => run_id);
    const [first, last] = [batch[0], batch.at(-1)];
    if (first === undefined || last === undefined) return undefined;
    const found = await searchRuns(gate, { tenantId, first, last }, sought);
    // A run that began meanwhile may lie among them.
    for (const runId of [...new Set([...batch, ...found.keys()])].sort()) {
      const hits = found.get(runId);
      const outcome = hits && (await settle(sweep, { tenantId, runId }, hits));
      for (const finding of hits?.findings.all ?? [])
        sweep.findings.push(finding.stays ? finding : { ...finding, ...outcome });
      sweep.runsSearched++;
      if ((hits || runId === last) && sweep.isSpent()) return runId;
    }
    done = last;
  }
}
