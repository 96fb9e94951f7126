import { pick } from 'es-toolkit';
import { TOKEN_COUNTS } from '@/lib/core/wire-records';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import type { Agent } from '@/lib/domain/permissions';
import { callAnswer, digestsOfCall, lineageOf, questionAnswer } from '@/lib/domain/run/answers';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { StepRef } from '@/lib/domain/run/events';
import { isAgents } from '@/lib/domain/run/finishing-order';
import type { Fork, InheritedStep } from '@/lib/domain/run/fork';
import type { CallStep, StepState } from '@/lib/domain/run/state';
import { readEvents, readStep, readStepPage, type RunRef } from '@/lib/log/read';
import { BlobReader, type Blobs, readRunBlobs } from '@/lib/log/read-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { ownRun } from '@/lib/services/runs/access';
import { readStepSalt } from './step-salt';

const STEPS_A_PAGE = 50;

/** What a new run takes from one of the agent's own: its brief, and the answers of the steps before the chosen one. */
export async function readFork(
  gate: Gate,
  agent: Agent,
  from: StepRef,
): Promise<Fork & { brief?: BriefBlob; step_salt?: string }> {
  const { ref, run } = await ownRun(gate, agent, from.run_id);
  const step_salt = await readStepSalt(gate, ref, run);
  const chosen = await readStep(gate.db, ref, from.step_id);
  if (!chosen) throw new GateError('step_not_found', `The run has no step "${from.step_id}".`);
  const origin =
    chosen.kind === 'call' && chosen.origin && (await readStep(gate.db, ref, chosen.origin.step_id));
  const { seq, step_id } = origin || chosen;

  const steps: InheritedStep[] = [];
  const reader = new BlobReader(gate.db, ref.tenantId);
  let bytes = 0;
  for (let after = 0; ;) {
    const page = (await readStepPage(gate.db, ref, after, STEPS_A_PAGE)).filter((step) => step.seq < seq);
    for (const step of page) {
      const copy = await copyOf(gate, reader, ref, step);
      if (copy) steps.push(copy);
      bytes += Buffer.byteLength(copy?.input ?? '') + Buffer.byteLength(copy?.output ?? '');
      if (steps.length > LIMITS.forkSteps || bytes > LIMITS.forkBytes) throw tooLarge();
      after = step.seq;
    }
    if (page.length < STEPS_A_PAGE) break;
  }
  const [event] = await readEvents(gate.db, ref, { afterSeq: seq - 1, limit: 1 });
  const brief = (await readRunBlobs(gate.db, ref, [run.brief_digest])).get<BriefBlob>(run.brief_digest);
  return { from: { run_id: ref.runId, step_id, seq, hash: event?.hash ?? '' }, steps, brief, step_salt };
}

function tooLarge(): GateError {
  const most = `${LIMITS.forkSteps} steps and ${LIMITS.forkBytes / 2 ** 20} MB`;
  return new GateError('wrong_state', `A fork shares at most ${most}. Choose an earlier step.`);
}

/** A request that is still open is left behind, so the fork has to ask for itself. */
async function copyOf(
  gate: Gate,
  reader: BlobReader,
  ref: RunRef,
  step: StepState,
): Promise<InheritedStep | undefined> {
  if (!isAgents(step)) return undefined;
  const { step_id } = step;
  if (step.kind === 'record') {
    const fields = pick(step, ['type', 'name', ...TOKEN_COUNTS, 'cost', 'duration_ms', 'sent_as']);
    const blobs = await wholeBlobs(reader, ref, step, [step.input_digest, step.output_digest]);
    const texts = { input: blobs.text(step.input_digest), output: blobs.text(step.output_digest) };
    const failed = step.status === 'failed' || undefined;
    return { step_id, ...fields, failed, ...texts };
  }
  if (step.kind === 'question') {
    if (step.status === 'pending') return undefined;
    const blobs = await wholeBlobs(reader, ref, step, [step.question_digest, step.answer_digest]);
    const output = JSON.stringify(questionAnswer(ref.runId, step, blobs));
    return { step_id, type: 'question', name: '', input: blobs.text(step.question_digest), output };
  }

  const calls = new Map([[step_id, step]]);
  let last = step;
  while (last.replaced_by) {
    last = (await readStep(gate.db, ref, last.replaced_by)) as CallStep;
    calls.set(last.step_id, last);
  }
  if (last.status === 'pending' || last.status === 'approved') return undefined;
  if (last.status === 'executing' || last.status === 'unknown') {
    throw new GateError(
      'wrong_state',
      `Step "${step_id}" may have had its effect, and is not settled. Settle it first.`,
    );
  }
  const lineage = lineageOf(step_id, (id) => calls.get(id) as CallStep);
  const blobs = await wholeBlobs(reader, ref, step, digestsOfCall(lineage));
  const output = JSON.stringify(callAnswer(ref.runId, lineage, blobs));
  return { step_id, type: 'call', name: step.tool, input: blobs.text(step.params_digest), output };
}

async function wholeBlobs(
  reader: BlobReader,
  ref: RunRef,
  step: StepState,
  digests: (string | undefined)[],
): Promise<Blobs> {
  const blobs = await reader.read(digests.map((digest) => ({ run_id: ref.runId, digest })));
  if (digests.every((digest) => digest === undefined || blobs.text(digest) !== undefined)) return blobs;
  throw new GateError(
    'erased',
    `Part of step "${step.step_id}" has been erased. Fork at that step or before it.`,
  );
}
