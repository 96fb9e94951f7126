import { sumOfCosts } from '@/lib/domain/models/cost';
import type { RunEvent } from './events';
import { foldIncident } from './fold-incident';
import { foldStep } from './fold-step';
import { SNAPSHOT_EVENTS } from './snapshot';
import {
  actionKey,
  deadlineOf,
  isWrite,
  OPEN_STATUSES,
  type RunState,
  type RunView,
  type CallStep,
  type QuestionStep,
  type RecordStep,
} from './state';

const LATEST_KEPT = 20;

/**
 * Applies the run's next event to `view`, which must hold the event's step if that has begun. It reads no blob.
 * States are replaced, never changed, so one that was read earlier stays as it was.
 */
export function fold(view: RunView, runId: string, event: RunEvent): void {
  const run = foldRun(view.run, runId, event);
  view.run = run;
  if (event.step_id === null) {
    run.incident &&= foldIncident(run.incident, event);
    return;
  }

  const before = view.steps.get(event.step_id);
  const step = foldStep(before, { ...event, step_id: event.step_id }, run.seq);
  view.steps.set(step.step_id, step);
  if (!before) run.steps += 1;
  if (run.incident || step.kind === 'record') run.incident = foldIncident(run.incident, event, step);
  run.open = run.open.filter((open) => open.step_id !== step.step_id);
  if (OPEN_STATUSES.includes(step.status))
    run.open.push({
      step_id: step.step_id,
      deadline: deadlineOf(step),
      ...(step.kind === 'question' && step.for_step && { for_step: step.for_step }),
    });
  if (step.kind === 'call') countCall(run, step, event);
  else if (step.kind === 'question') countQuestion(run, step, event);
  else countRecord(run, step);

  const completes = step.ended_at !== undefined && before?.ended_at === undefined;
  if (completes && run.seq >= (run.snapshot_seq ?? 0) + SNAPSHOT_EVENTS) run.snapshot_seq = run.seq;
}

export function foldAll(runId: string, events: Iterable<RunEvent>): RunView {
  const view: RunView = { run: undefined, steps: new Map() };
  for (const event of events) fold(view, runId, event);
  return view;
}

function foldRun(before: RunState | undefined, run_id: string, event: RunEvent): RunState {
  const { ts } = event;
  if (event.event_type === 'run_started') {
    const counters = { seq: 1, steps: 0, calls: 0, open: [], rejected: {} };
    return { run_id, ...event.payload, status: 'running', started_at: ts, active_at: ts, ...counters };
  }
  if (!before) throw new Error(`${event.event_type} came before run_started`);
  const run = { ...before, seq: before.seq + 1, active_at: ts };
  if (event.event_type === 'run_finished') return { ...run, ...event.payload, ended_at: ts };
  if (event.event_type === 'run_rolled_over') return { ...run, ...event.payload };
  if (event.event_type === 'prompt_given') {
    const prompts = withLatest(run.prompts, event.payload);
    return { ...run, ...(!run.prompts && event.payload), prompts };
  }
  if (event.event_type === 'call_announced')
    return { ...run, announced: withLatest(run.announced, event.payload) };
  if (event.event_type === 'child_started') return { ...run, children: (run.children ?? 0) + 1 };
  if (event.event_type === 'run_rated') {
    const { person, ...rating } = event.payload;
    return { ...run, rating: { ...rating, by: person.email } };
  }
  if (event.event_type === 'key_released') return { ...run, key_held_until: undefined };
  return run;
}

function withLatest<Item>(items: Item[] | undefined, item: Item): Item[] {
  return [...(items ?? []), item].slice(-LATEST_KEPT);
}

function countCall(run: RunState, step: CallStep, event: RunEvent): void {
  const type = event.event_type;
  if (type === 'tool_call' && !step.replaces) run.calls += 1;
  const moves = (type === 'tool_call' || type === 'call_dispatched') && OPEN_STATUSES.includes(step.status);
  // From the dispatch, since an agent that runs the tool has its result before the gate does.
  if (step.untrusted && step.dispatch) run.untrusted = true;
  if (moves && isWrite(step)) run.last_write = step.step_id;

  if (type === 'call_rejected') {
    const digests = [step.params_digest, step.origin?.params_digest ?? step.params_digest];
    const keys = digests.map((digest) => [actionKey(step.tool, digest), step.step_id] as const);
    run.rejected = { ...run.rejected, ...Object.fromEntries(keys) };
  }
  if (type === 'call_resumed' || (type === 'agent_got_question' && event.payload.turned_back)) {
    const { step_id } = step.origin ?? step;
    const others = run.turned_back?.filter((one) => one.step_id !== step_id);
    run.turned_back = withLatest(others, { step_id, ...(type === 'call_resumed' && event.payload) });
  }
  if (type === 'rejection_lifted') run.rejected = without(run.rejected, step.step_id);
}

function countQuestion(run: RunState, { question_digest, step_id }: QuestionStep, event: RunEvent): void {
  if (event.event_type === 'question_asked' && event.payload.merges) {
    run.uncollected = { ...run.uncollected, [question_digest]: step_id };
  }
  if (event.event_type === 'outcome_delivered') run.uncollected = without(run.uncollected ?? {}, step_id);
}

function countRecord(run: RunState, step: RecordStep): void {
  if (step.type === 'state') run.agent_state = step.step_id;
  if (step.inherited) return;
  if (step.type === 'model') run.turns = (run.turns ?? 0) + 1;
  const tokens = (step.input_tokens ?? 0) + (step.output_tokens ?? 0);
  if (tokens > 0) run.tokens = (run.tokens ?? 0) + tokens;
  if (step.cost === undefined) return;
  run.cost = sumOfCosts(run.cost, step.cost);
  run.priced_turns = (run.priced_turns ?? 0) + 1;
}

function without(steps: Record<string, string>, stepId: string): Record<string, string> {
  return Object.fromEntries(Object.entries(steps).filter(([, id]) => id !== stepId));
}
