import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import type { CallStatus } from '@/lib/core/vocabulary';
import type { Call, Question } from '@/lib/core/wire';
import type { Recorded } from '@/lib/core/wire-records';
import type { QuestionBlob } from './blobs';
import { changesBetween } from './changes';
import { attemptDueAt } from './due';
import { awaitsDispatch, type CallStep, openQuestionOf, type QuestionStep, type RecordStep } from './state';

/* What an agent is told of a step. The live gate, a fork and a replay all answer from here. */

export interface BlobTexts {
  text(digest: string | undefined): string | undefined;
}

/** The step that the agent sent, then each replacement of it. */
export type Lineage = [CallStep, ...CallStep[]];

export function lineageOf(stepId: string, call: (stepId: string) => CallStep): Lineage {
  const lineage: Lineage = [call(stepId)];
  for (let step = lineage[0]; step.replaced_by; lineage.push(step)) step = call(step.replaced_by);
  return lineage;
}

function partsOf(lineage: Lineage) {
  const edits = lineage
    .slice(0, -1)
    .flatMap((step) => step.approval?.votes.filter(({ kind }) => kind === 'edit') ?? []);
  return { asked: lineage[0], step: lineage.at(-1) as CallStep, edit: edits.at(-1) };
}

export function digestsOfCall(lineage: Lineage): (string | undefined)[] {
  const { asked, step, edit } = partsOf(lineage);
  return [
    asked.params_digest,
    step.params_digest,
    step.result_digest,
    step.reason_digest,
    edit?.reason_digest,
    openQuestionOf(step)?.reason_digest,
  ];
}

function read<Value>(blobs: BlobTexts, digest: string | undefined): Value | undefined {
  const text = blobs.text(digest);
  return text === undefined ? undefined : (JSON.parse(text) as Value);
}

export function callAnswer(run_id: string, lineage: Lineage, blobs: BlobTexts, publicUrl?: string): Call {
  const { asked, step, edit } = partsOf(lineage);
  const params = read<JsonObject>(blobs, step.params_digest) ?? {};
  const result = blobs.text(step.result_digest);
  const { approval, observation } = step;
  const question = openQuestionOf(step);
  return {
    run_id,
    step_id: asked.step_id,
    status: statusOf(step),
    tool: step.tool,
    params,
    action_hash: step.action_hash,
    approval_id: approval?.approval_id,
    approval_url: publicUrl && approval && `${publicUrl}/approvals/${approval.approval_id}`,
    expires_at: step.status === 'pending' ? approval?.expires_at : undefined,
    question: question && {
      question_id: question.question_id,
      text: read<string>(blobs, question.reason_digest) ?? '',
      by: question.email,
    },
    grant: step.grant && { grant_id: step.grant.grant_id, by: step.grant.by },
    operation_id: step.dispatch?.operation_id,
    result: result === undefined ? undefined : parseResult(result),
    result_cut: step.result_cut,
    code: step.code,
    reason: read<string>(blobs, step.reason_digest),
    edited: edit && {
      by: edit.email,
      step_id: step.step_id,
      changes: changesBetween(read(blobs, asked.params_digest), params),
      reason: read<string>(blobs, edit.reason_digest),
    },
    repeated: step.repeats ? true : undefined,
    reconciling: attemptDueAt(step) ? true : undefined,
    observation: observation?.until ? { until: observation.until, verdict: observation.verdict } : undefined,
  };
}

/** To an agent, `approved` means that the call waits for its claim, or that a stop switch holds it back. */
function statusOf(step: CallStep): CallStatus {
  const { status, step_id, code } = step;
  if (status === 'edited') throw new Error(`step ${step_id} was edited, and has no replacement`);
  return awaitsDispatch(step) && code !== 'stopped' ? 'executing' : status;
}

export function questionAnswer(run_id: string, step: QuestionStep, blobs: BlobTexts): Question {
  const { step_id, status, expires_at, answered_by } = step;
  const asked = read<QuestionBlob>(blobs, step.question_digest) ?? { question: '', free_text: false };
  return {
    run_id,
    step_id,
    status,
    ...asked,
    expires_at,
    answer: read(blobs, step.answer_digest),
    answered_by,
  };
}

export function recordAnswer(run_id: string, step: RecordStep, blobs: BlobTexts): Recorded {
  return { run_id, step_id: step.step_id, status: step.status, output: read(blobs, step.output_digest) };
}
