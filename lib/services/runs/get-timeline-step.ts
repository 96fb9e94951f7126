import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { can, ineligibility, type Staff } from '@/lib/domain/permissions';
import { hasApproval, type RunState, type StepState } from '@/lib/domain/run/state';
import { readEvents, readStep, type RunRef } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import type { Originals, StepDetail } from '@/lib/views/runs/types';
import { authoriseRun, stepId } from './access';
import { maskOriginal } from './mask-call';
import { type Masks, masksFor, seesWholeRun } from './masks';

const ByDigest = z.object({ digest: z.hash('sha256') });

/** The JSON text of one of a run's blobs, whatever its size. */
export const getOriginal = service(
  'read_runs',
  async (gate, who, runId: unknown, input: unknown): Promise<string> => {
    const { ref } = await authoriseRun(gate, who, runId);
    const { digest } = parseInput(ByDigest, input);
    const text = (await readRunBlobs(gate.db, ref, [digest])).text(digest);
    if (text === undefined) throw new GateError('not_found', 'This run holds no such content.');
    return maskOriginal(gate, who, ref, digest, text);
  },
);

/** A blob over `maxBytes` stays in the store, and only its size is read. */
export async function readOriginals(
  gate: Gate,
  masks: Masks,
  ref: RunRef,
  digests: (string | undefined)[],
  maxBytes: number,
): Promise<Originals> {
  const blobs = await readRunBlobs(gate.db, ref, digests, maxBytes);
  return Object.fromEntries(
    digests.flatMap((digest): [string, Originals[string]][] => {
      if (digest && blobs.altered(digest))
        return [[digest, { bytes: blobs.bytes(digest) ?? 0, altered: true }]];
      const [bytes, text] = [blobs.bytes(digest), blobs.text(digest)];
      if (digest === undefined || bytes === undefined) return [];
      return [[digest, { bytes, text: text === undefined ? undefined : masks.text(digest, text) }]];
    }),
  );
}

const SENT_UNASKED_BYTES = 256 * 1024;

async function mayLift(
  gate: Gate,
  who: Staff,
  ref: RunRef,
  run: RunState,
  step: StepState,
): Promise<boolean> {
  if (who.kind !== 'person' || step.kind !== 'call' || step.status !== 'rejected') return false;
  const rejectedId = step.repeats ?? step.step_id;
  if (run.status !== 'running' || !Object.values(run.rejected).includes(rejectedId)) return false;
  const rejected = await readStep(gate.db, ref, rejectedId);
  return hasApproval(rejected) && ineligibility(who, rejected.approval, gate.clock.now()) === undefined;
}

/** One step with its events, its originals, and what this person may do about it. */
export const getTimelineStep = service(
  'read_runs',
  async (gate, who, runId: unknown, named: string): Promise<StepDetail> => {
    const { ref, run } = await authoriseRun(gate, who, runId);
    const step = await readStep(gate.db, ref, stepId(named));
    if (!step) throw new GateError('step_not_found', 'This run has no such step.');
    const events = await readEvents(gate.db, ref, {
      afterSeq: step.seq - 1,
      toSeq: step.last_seq,
      stepId: step.step_id,
      limit: LIMITS.pageItems,
    });
    const digests = blobsNamedIn([step, events.map(({ payload }) => payload)]);
    const masks = await masksFor(gate, who, [{ run_id: ref.runId, step, events }]);
    return {
      step,
      events,
      originals: await readOriginals(gate, masks, ref, digests, SENT_UNASKED_BYTES),
      may_lift: await mayLift(gate, who, ref, run, step),
      may_test:
        ['rejected', 'edited'].includes(step.status) &&
        can(who, 'keep_tests') &&
        (await seesWholeRun(gate, who, run)),
      may_resolve: step.status === 'unknown' && can(who, 'operate'),
      may_audit: step.kind === 'call' && can(who, 'audit'),
      may_erase: can(who, 'configure'),
    };
  },
);
