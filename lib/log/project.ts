import type { JsonObject } from '@/lib/core/json';
import { idleAt } from '@/lib/domain/run/deadlines';
import type { CallIndex, Draft } from '@/lib/domain/run/draft';
import { dueAt } from '@/lib/domain/run/due';
import type { RunEvent } from '@/lib/domain/run/events';
import { awaitedIn } from '@/lib/domain/run/mentions';
import {
  hasApproval,
  isOperation,
  type HeldStep,
  type RunState,
  type StepState,
} from '@/lib/domain/run/state';
import { noticesOf } from '@/lib/views/watch/notice';
import { routed } from './deliveries';
import type { BlobRows } from './store-parts';
import { microsOf, tallyChanges, tokensOf, wasLost } from './tallies';
import { fingerprintOf } from './twins';

const SEARCH_CHARS = 2_000;
const REFERENCE_CHARS = 200;

export type Rows = ReturnType<typeof projectDraft> & BlobRows;

/** The rows that a decision writes besides its events and blobs. `turnOf` gives the turn that a step has in a bucket already, and `before` the steps as they were. */
export function projectDraft(
  tenantId: string,
  draft: Draft,
  turnOf: (bucket: string) => number | undefined,
  before: Map<string, StepState | undefined>,
) {
  const { run, events, indexes } = draft;
  const touched = new Set(events.map((event) => event.step_id));
  const steps = [...draft.view.steps.values()].filter((step): step is StepState =>
    touched.has(step?.step_id ?? ''),
  );
  const asked = new Set(
    events
      .filter(({ event_type }) => !['call_outcome', 'sample_taken'].includes(event_type))
      .map((event) => event.step_id),
  );
  const fingerprint = (step: StepState, params?: JsonObject) =>
    step.kind === 'call' && params ? fingerprintOf(tenantId, run, step.tool, params) : undefined;
  const charges = new Map(draft.charges.map((charge) => [`${charge.bucket} ${charge.step_id}`, charge]));

  return {
    snapshots: draft.snapshots.map((snapshot) => ({
      seq: snapshot.run.seq,
      state: JSON.stringify(snapshot),
    })),
    runs:
      touched.has(null) || touched.has(run.incident?.alert ?? null)
        ? [{ due_at: runDueAt(run), ...runRow(run) }]
        : [],
    steps: steps.map((step) => {
      const index = indexes.get(step.step_id);
      const reference = draft.references.get(step.step_id) ?? index?.reference;
      return Object.assign(stepRow(run, step), {
        state: JSON.stringify(step),
        due_at: dueAt(step, draft.ts),
        fingerprint: fingerprint(step, index?.params),
        origin_fingerprint: fingerprint(step, index?.originParams),
        reference: reference && columnText(reference, REFERENCE_CHARS),
      });
    }),
    tallies: tallyChanges(
      run,
      steps.flatMap(({ step_id }) => before.get(step_id) ?? []),
      steps,
    ),
    approvals: steps
      .filter(hasApproval)
      .filter((step) => asked.has(step.step_id))
      .map((step) => ({
        search_text: searchText(run, step, indexes.get(step.step_id)),
        ...approvalRow(run, step),
      })),
    search_entries: searchEntries(draft),
    decisions: events.flatMap(decisionRows),
    deliveries: noticesOf(draft).map((notice) => routed(notice, draft.ts)),
    limit_charges: [...charges.values()].map(({ step_id, bucket, amount }) => {
      return { step_id, bucket, amount, turn: turnOf(bucket), charged_at: draft.ts };
    }),
  };
}

/** The entries that are new, or whose reference is. Their text is filled in later, off the path of the call. */
function searchEntries({ events, references }: Draft) {
  const steps = new Set(references.keys());
  const prompts = new Set<string>();
  for (const { event_type, step_id, payload } of events) {
    if (event_type === 'run_started' || event_type === 'tool_call') steps.add(step_id ?? '');
    if (event_type === 'prompt_given') prompts.add(payload.brief_digest);
  }
  return [
    ...[...steps].map((step_id) => ({ step_id, prompt: '' })),
    ...[...prompts].map((prompt) => ({ step_id: '', prompt })),
  ];
}

export function runRow(run: RunState) {
  const { context, agent, status, parent_run_id, root_run_id, started_at, ended_at } = run;
  const key = run.implicit && (status === 'running' || run.key_held_until) ? run.key_id : undefined;
  return {
    context,
    agent,
    status,
    parent_run_id,
    root_run_id,
    started_at,
    ended_at,
    incident_at: run.incident?.opened_at,
    rating: run.rating?.verdict,
    implicit_key: run.continued_in ? undefined : key,
    former_key: run.continued_in && key,
    source_run_id: (run.forked_from ?? run.rollback_of)?.run_id,
  };
}

function runDueAt(run: RunState): string | undefined {
  if (run.status !== 'running') return run.key_held_until;
  return [idleAt(run), run.ends_by].sort()[0];
}

export function stepRow({ agent, environment }: RunState, step: StepState) {
  const { step_id, seq, kind, status, created_at } = step;
  const call = step.kind === 'call' ? step : undefined;
  return {
    step_id,
    seq,
    kind,
    status,
    agent,
    environment,
    created_at,
    operation_id: call?.dispatch?.operation_id,
    spot_check: call?.dispatch && call.spot_check,
    tool: call?.tool,
    risk_level: call?.risk_level,
    ledger: ledgerOf(step),
    tokens: tokensOf(step) || undefined,
    cost_micros: microsOf(step),
    grant_until: call?.gave?.revoked ? undefined : call?.gave?.until,
    recovered: wasLost(step) || undefined,
  };
}

/** Where an operation stands for people. `attended` is settled, after it had asked something of them. */
function ledgerOf(step: StepState) {
  if (!isOperation(step)) return undefined;
  if (step.status === 'unknown') return 'unknown';
  if (step.task === 'open') return 'task';
  if (step.undo || (step.observation?.from && !step.observation.verdict)) return 'observing';
  return step.task || step.settled_by ? 'attended' : 'plain';
}

export function approvalRow({ context, agent }: RunState, { step_id, tool, risk_level, approval }: HeldStep) {
  const { approval_id, status, approvers_required, groups, excluded_user_id } = approval;
  const { requested_at, expires_at, closed_at } = approval;
  return {
    approval_id,
    step_id,
    status,
    tool,
    risk_level,
    context,
    agent,
    approvers_required,
    groups,
    excluded_user_id,
    requested_at,
    expires_at,
    closed_at,
    flags: approval.flagged ?? [],
    mentioned: awaitedIn(approval),
  };
}

export function decisionRows({ event_type, payload, ts }: RunEvent) {
  if (event_type !== 'approval_vote') return [];
  return [
    {
      approval_id: payload.approval_id,
      user_id: payload.person.user_id,
      stand_in_for: payload.right?.stand_in_for?.user_id,
      kind: payload.kind,
      decided_at: ts,
    },
  ];
}

export function searchText(run: RunState, step: HeldStep, index: CallIndex | undefined): string {
  if (!index) return '';
  const parts = [
    step.tool,
    run.agent,
    run.run_id,
    index.reference,
    ...index.sideEffects,
    JSON.stringify(index.params),
  ];
  return columnText(parts.join('\n').slice(0, SEARCH_CHARS).toLowerCase(), SEARCH_CHARS);
}

/** A `text` column holds neither a NUL nor half of a surrogate pair. */
function columnText(text: string, maxChars: number): string {
  return text.slice(0, maxChars).replaceAll('\0', '\uFFFD').toWellFormed();
}
