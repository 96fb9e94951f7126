import { isGateError } from '@/lib/core/errors';
import { sha256 } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import type { Json } from '@/lib/core/json';
import type { RecordType } from '@/lib/core/vocabulary';
import type { Recorded } from '@/lib/core/wire-records';
import type { Agent } from '@/lib/domain/permissions';
import { recordAnswer } from '@/lib/domain/run/answers';
import type { RecordStep } from '@/lib/domain/run/state';
import { readRun, readStepPage, type RunRef } from '@/lib/log/read';
import { BlobReader, readRunBlobs } from '@/lib/log/read-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { consult, transact } from '@/lib/runtime/transact';
import { ownRun } from '@/lib/services/runs/access';
import { isSameTurn } from '@/lib/views/runs/conversation/same-turn';
import { TURNS_REMEMBERED } from '@/lib/views/runs/conversation/threads';

interface Sought {
  step_id: string;
  type: RecordType;
  name: string;
  input?: Json;
}

/** The SDK's ids say which saved state a turn follows. An agent that starts from one never comes to the turns before it. */
const stateBefore = (stepId: string) => /^model:[0-9a-f]{16}:(\d+)\./.exec(stepId)?.[1];

/** The id is this run's own, because a fork of it shares the record. */
const claimId = ({ runId }: RunRef, step: RecordStep) =>
  `order:${sha256(`${runId} ${step.step_id}`).slice(0, 16)}`;

/**
 * In a fork, a request under a new id gets a shared answer that has not been given yet: to the same request, or else
 * to the same turn under another prompt. So the agent retraces the shared steps, and is live once those run out.
 */
export async function findShared(
  gate: Gate,
  agent: Agent,
  ref: RunRef,
  sought: Sought,
): Promise<Recorded | undefined> {
  if (!(await readRun(gate.db, ref))?.forked_from) return undefined;
  const { run } = await ownRun(gate, agent, ref.runId);
  const [asked, asker] = await consult(gate, ref, [], (_basis, facts) =>
    [sought.input ?? null, sought.step_id].map((value) => facts.blobOf(JSON.stringify(value)).digest),
  );
  const all = await readStepPage(gate.db, ref, 0, 2 * LIMITS.forkSteps);
  const records = new Map(all.flatMap((step) => (step.kind === 'record' ? [[step.step_id, step]] : [])));
  const claimOn = (step: RecordStep) => records.get(claimId(ref, step));
  const shared = [...records.values()].filter((step) => step.inherited && step.type === sought.type);
  const free = run.status === 'running' ? shared.filter((step) => !claimOn(step)) : [];

  const own = all.find(({ step_id }) => step_id === sought.step_id);
  if (own) {
    const named = free.find((step) => step === own);
    if (named) await claim(gate, agent, ref, named, sought.step_id);
    return undefined;
  }
  const given = shared.find((step) => claimOn(step)?.input_digest === asker);
  if (given) return answerOf(gate, ref, given);

  const like = free.filter(({ name }) => name === sought.name);
  for (const step of like.filter(({ input_digest }) => input_digest === asked)) {
    if (await claim(gate, agent, ref, step, sought.step_id)) return answerOf(gate, ref, step);
  }
  if (sought.type !== 'model') return undefined;
  const reader = new BlobReader(gate.db, ref.tenantId);
  const next = like.filter(({ step_id }) => stateBefore(step_id) === stateBefore(sought.step_id));
  for (const step of next.slice(0, TURNS_REMEMBERED)) {
    const digest = step.input_digest;
    const recorded = (await reader.read([{ run_id: ref.runId, digest }])).get(digest);
    if (isSameTurn(recorded, sought.input) && (await claim(gate, agent, ref, step, sought.step_id)))
      return answerOf(gate, ref, step);
  }
  return undefined;
}

async function answerOf({ db }: Gate, ref: RunRef, step: RecordStep): Promise<Recorded> {
  const blobs = await readRunBlobs(db, ref, [step.output_digest]);
  return recordAnswer(ref.runId, step, blobs.refuseErased(step.output_digest));
}

/** True for the first to ask, on any node. It names the asker, which gets the same answer when it resumes. */
async function claim(
  gate: Gate,
  agent: Agent,
  ref: RunRef,
  step: RecordStep,
  asker: string,
): Promise<boolean> {
  try {
    const record = { step_id: claimId(ref, step), type: 'order', name: '', input: asker } as const;
    await transact(gate, ref, { kind: 'add_record', agent, ...record });
    return true;
  } catch (error) {
    if (isGateError(error) && error.code === 'step_conflict') return false;
    throw error;
  }
}
