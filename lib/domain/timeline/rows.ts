import type { JsonObject } from '@/lib/core/json';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import type { StepState } from '@/lib/domain/run/state';
import { clip, summariseParams } from './summary';
import type { StepRow, Wait } from './types';

/** Gives a blob's value, unless it is large or erased. */
export type ReadBlob = <Shape>(digest: string | undefined) => Shape | undefined;

const LONG_GAP_MS = 60_000;

const between = (from: string, to: string) => Date.parse(to) - Date.parse(from);

/** The blobs that a step's row draws on. */
export function rowDigests(step: StepState): (string | undefined)[] {
  return step.kind === 'call' ? [step.params_digest] : [step.question_digest, step.answer_digest];
}

function waitOf(step: StepState): Wait | undefined {
  if (step.kind === 'question') {
    const { created_at, ended_at, answered_by } = step;
    return {
      since: created_at,
      ms: ended_at ? between(created_at, ended_at) : undefined,
      people: answered_by ? [{ kind: 'answer', email: answered_by }] : [],
    };
  }
  if (!step.approval) return undefined;
  const { approval_id, approvers_required, requested_at, closed_at, votes } = step.approval;
  const given = votes.filter(({ kind }) => kind === 'approve').length;
  return {
    since: requested_at,
    ms: closed_at ? between(requested_at, closed_at) : undefined,
    people: votes.map(({ kind, email }) => ({ kind, email })),
    approval: { approval_id, given, required: approvers_required },
  };
}

function rowOf(step: StepState, read: ReadBlob): StepRow {
  const { step_id, seq, last_seq, kind, status, created_at: at } = step;
  const wait = waitOf(step);
  const shared = { step_id, seq, last_seq, kind, status, at, wait };
  if (step.kind === 'question') {
    const title = clip(read<QuestionBlob>(step.question_digest)?.question ?? step_id);
    return { ...shared, title, summary: clip(read<string>(step.answer_digest) ?? ''), links: [] };
  }
  const params = read<JsonObject>(step.params_digest);
  return {
    ...shared,
    title: step.tool,
    summary: params ? summariseParams(params) : '…',
    risk: step.risk_level,
    code: step.code,
    took_ms: step.dispatch && step.ended_at ? between(at, step.ended_at) - (wait?.ms ?? 0) : undefined,
    run_by_agent: step.executor === 'agent',
    links: (['replaces', 'replaced_by', 'repeats'] as const).flatMap((relation) => {
      const other = step[relation];
      return other ? [{ relation, step_id: other }] : [];
    }),
  };
}

/** A gap is put down to people when the step before spent most of it waiting for them. */
function gapBetween(before: StepRow, row: StepRow): StepRow['gap'] {
  const ms = between(before.at, row.at);
  if (ms < LONG_GAP_MS) return undefined;
  return { ms, for_people: before.wait !== undefined && (before.wait.ms ?? ms) > ms / 2 };
}

/** One row for each of these steps, which follow one another in their run. */
export function rowsOf(steps: StepState[], read: ReadBlob): StepRow[] {
  const rows = steps.map((step) => rowOf(step, read));
  return rows.map((row, index) => {
    const before = rows[index - 1];
    return { ...row, gap: before && gapBetween(before, row) };
  });
}
