import type { Staff } from '@/lib/domain/permissions';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { RunState } from '@/lib/domain/run/state';
import { readStepPage } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { findRuns, runsOf } from '@/lib/queries/runs/runs';
import { compareSteps } from '@/lib/replay/compare/compare-runs';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import type { Comparison } from '@/lib/views/runs/comparison';
import { byLikeness } from '@/lib/views/runs/likeness';
import { authoriseRun } from './access';
import { inTurns } from '@/lib/threads/in-turns';
import { authoriseWholeRun, seesWholeRun } from './masks';
import { readSoundRecording } from './replay-run';

/** Whether two masked values differ would tell something of them, so this is for those who may see both runs whole. */
export const compareStoredRuns = service(
  'read_runs',
  async (gate, who, runId: string, otherId: string): Promise<Comparison> => {
    const [left, right] = [await authoriseRun(gate, who, runId), await authoriseRun(gate, who, otherId)];
    for (const { run } of [left, right]) await authoriseWholeRun(gate, who, run);
    const read = ({ ref, run }: typeof left) => readSoundRecording(gate, ref, run.seq);
    return inTurns(compareSteps(await read(left), await read(right)));
  },
);

const MOST = { candidates: 100, steps: 100, blobBytes: 16 * 1024, offered: 5 };

async function sketchOf(gate: Gate, { tenantId }: Staff, run: RunState) {
  const ref = { tenantId, runId: run.run_id };
  const calls = (await readStepPage(gate.db, ref, 0, MOST.steps)).filter((step) => step.kind === 'call');
  const digests = [run.brief_digest, ...calls.map(({ params_digest }) => params_digest)];
  const blobs = (await readRunBlobs(gate.db, ref, digests, MOST.blobBytes)).withoutAltered();
  return {
    run,
    goal: blobs.get<BriefBlob>(run.brief_digest)?.goal,
    calls: calls.map(({ tool, params_digest }) => ({ tool, params: blobs.get(params_digest) })),
  };
}

/** Runs to compare this one with: of its context's latest good ones or, if there are none, of its latest, the most like it. */
export const listLikeRuns = service('read_runs', async (gate, who, runId: string) => {
  const { run } = await authoriseRun(gate, who, runId);
  await authoriseWholeRun(gate, who, run);
  const find = async (rating?: 'good') =>
    (await findRuns(gate.db, who, { context: run.context, rating, limit: MOST.candidates })).filter(
      ({ run_id }) => run_id !== run.run_id,
    );
  const good = await find('good');
  const rows = good.length > 0 ? good : await find();
  const states = await runsOf(gate.db, who.tenantId, rows);
  const sketches = [];
  for (const other of rows.flatMap(({ run_id }) => states.get(run_id) ?? [])) {
    if (await seesWholeRun(gate, who, other)) sketches.push(await sketchOf(gate, who, other));
  }
  return byLikeness(await sketchOf(gate, who, run), sketches)
    .slice(0, MOST.offered)
    .map(({ goal, run: { run_id, agent, status, started_at, rating } }) => ({
      run_id,
      agent,
      status,
      started_at,
      goal,
      rating: rating?.verdict,
    }));
});

export type LikeRun = Awaited<ReturnType<typeof listLikeRuns>>[number];
