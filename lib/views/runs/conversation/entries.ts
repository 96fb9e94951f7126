import { pick } from 'es-toolkit';
import { isJsonObject, type Json } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import { USER } from '@/lib/core/vocabulary';
import type { Call, Question } from '@/lib/core/wire';
import { TOKEN_COUNTS } from '@/lib/core/wire-records';
import { isLookupName } from '@/lib/domain/models/endpoints';
import type { BlobTexts } from '@/lib/domain/run/answers';
import type { NoteBlob, QuestionBlob } from '@/lib/domain/run/blobs';
import type { CallStep, QuestionStep, RecordStep, StepState } from '@/lib/domain/run/state';
import { type Answer, answerOf } from './answer';
import { promptOf } from './prompt';
import type { News, Threads } from './threads';

const FIGURES = [...TOKEN_COUNTS, 'cost', 'duration_ms'] as const;

interface OfStep {
  step_id: string;
  /** Some of its content was erased, or is too large to be read here. */
  partial?: true;
}

export interface TurnEntry
  extends
    OfStep,
    News,
    Answer,
    Pick<RecordStep, (typeof FIGURES)[number] | 'input_digest' | 'output_digest'> {
  kind: 'turn';
  model: string;
  failed?: true;
  /** The request or the answer, where it is in no form that is known. */
  unread?: { input?: Json; output?: Json };
}

export interface CallEntry extends OfStep, Pick<CallStep, 'code' | 'action' | 'replaces'> {
  kind: 'call';
  tool: string;
  /** Absent for a call that a model asked for, and that never came to the gate. */
  status?: CallStep['status'];
  params?: Json;
  /** On a fork's copy of an edited call: what the agent had asked for. */
  proposed?: Json;
  result?: Json;
  /** The agent's reason for it, and the reason that it was given for a refusal. */
  note?: string;
  reason?: string;
  operation_id?: string;
}

export interface QuestionEntry extends OfStep, Pick<QuestionStep, 'status'> {
  kind: 'question';
  question?: string;
  answer?: string;
}

/** A step as a part of the conversation. */
export type Entry = TurnEntry | CallEntry | QuestionEntry;

/** A client's lists of models and of tools are no part of what was said. The SDK records the second as `tools`. A user's turn shows in the next request. */
function isTold({ type, name, input_digest }: RecordStep): boolean {
  if (type !== 'read') return type === 'model' || type === 'call' || type === 'question';
  return !isLookupName(name) && name !== USER && (name !== 'tools' || input_digest !== undefined);
}

/** The blobs that a step's entry is made of. */
export function entryDigests(step: StepState): (string | undefined)[] {
  if (step.kind === 'record') return isTold(step) ? [step.input_digest, step.output_digest] : [];
  if (step.kind === 'question') return [step.question_digest, step.answer_digest];
  return [step.params_digest, step.result_digest, step.note_digest, step.reason_digest];
}

export type Turn = Pick<
  RecordStep,
  'step_id' | 'name' | 'status' | (typeof FIGURES)[number] | 'input_digest' | 'output_digest'
>;

export function turnOf(
  step: Turn,
  input: Json | undefined,
  output: Json | undefined,
  threads: Threads,
): TurnEntry {
  const { step_id, name, input_digest, output_digest } = step;
  const failed = step.status === 'failed' || undefined;
  const [prompt, answer] = [promptOf(input), answerOf(output, failed)];
  const parts = answer?.parts ?? [];
  return {
    ...{ kind: 'turn', step_id, model: name, failed, parts, error: answer?.error },
    ...{ ...pick(step, FIGURES), input_digest, output_digest },
    ...(prompt ? threads.next(prompt, parts) : { heard: [] }),
    unread:
      prompt && answer
        ? undefined
        : { input: prompt ? undefined : input, output: answer ? undefined : output },
  };
}

function recordOf(step: RecordStep, [input, output]: (Json | undefined)[], threads: Threads): Entry {
  const { step_id, type, name: tool, status } = step;
  if (type === 'model') return turnOf(step, input, output, threads);
  if (type === 'read')
    return { kind: 'call', step_id, tool, action: 'read', status, params: input, result: output };
  // A fork holds what its agent was told of each call and question that it shares.
  const told = (isJsonObject(output) ? output : {}) as Partial<
    Omit<Call, 'status'> & Omit<Question, 'status'>
  >;
  const { status: ended = status } = told as { status?: never };
  if (type === 'question')
    return {
      kind: 'question',
      step_id,
      status: ended as QuestionStep['status'],
      question: told.question,
      answer: told.answer,
    };
  const { params = input, edited, result, code, reason, operation_id } = told;
  return {
    kind: 'call',
    step_id,
    tool,
    status: ended,
    params,
    proposed: edited && input,
    result,
    code,
    reason,
    operation_id,
  };
}

/** Steps must come in order. One that is no part of the conversation, such as a reading of the clock, gives nothing. */
export function entryOf(step: StepState, blobs: BlobTexts, threads: Threads): Entry | undefined {
  const digests = entryDigests(step);
  if (digests.length === 0) return undefined;
  const values = digests
    .map((digest) => blobs.text(digest))
    .map((text) => (text === undefined ? text : parseResult(text)));
  const partial = digests.some((digest, at) => digest !== undefined && values[at] === undefined) || undefined;
  if (step.kind === 'record') return { ...recordOf(step, values, threads), partial };
  const { step_id } = step;
  if (step.kind === 'question') {
    const [asked, answer] = values as [QuestionBlob?, string?];
    return { kind: 'question', step_id, partial, status: step.status, question: asked?.question, answer };
  }
  const [params, result, note, reason] = values as [Json?, Json?, NoteBlob?, string?];
  const { tool, status, code, action, replaces } = step;
  return {
    ...{ kind: 'call', step_id, partial, tool, status, code, action, replaces, params, result, reason },
    note: note?.reason,
    operation_id: step.dispatch?.operation_id,
  };
}
