import type { RunState, RunView, StepState } from './state';

/** A snapshot is due when a step completes this many events or more after the last one. */
export const SNAPSHOT_EVENTS = 100;

/** A run's counters and its open steps. Any other step is rebuilt from its own events. */
export interface Snapshot {
  run: RunState;
  steps: StepState[];
}

/** `view` must hold the run's open steps. */
export function snapshotOf({ run, steps }: RunView): Snapshot {
  if (!run) throw new Error('a run that has not started has no snapshot');
  return { run, steps: run.open.flatMap(({ step_id }) => steps.get(step_id) ?? []) };
}

export function viewOf(snapshot: Snapshot | undefined): RunView {
  return { run: snapshot?.run, steps: new Map(snapshot?.steps.map((step) => [step.step_id, step])) };
}
