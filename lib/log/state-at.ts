import type { Database } from '@/lib/db/database';
import { fold } from '@/lib/domain/run/fold';
import { foldStep } from '@/lib/domain/run/fold-step';
import { type Snapshot, viewOf } from '@/lib/domain/run/snapshot';
import type { RunView, StepState } from '@/lib/domain/run/state';
import { readEvents, readSteps, type RunRef, type StoredEvent } from './read';

export interface StateAt {
  event: StoredEvent;
  /** Each holds the open steps, and the step of `event`. */
  before: RunView;
  after: RunView;
  /** The event of the snapshot that this was rebuilt from, or 0. */
  fromSnapshot: number;
}

/** The run just before and just after event `seq`, from the nearest snapshot and the events since. */
export async function readStateAt(db: Database, ref: RunRef, seq: number): Promise<StateAt | undefined> {
  const { rows } = await db.pool.query<{ seq: number; state: string }>(
    'SELECT seq, state FROM snapshots WHERE tenant_id = $1 AND run_id = $2 AND seq < $3 ORDER BY seq DESC LIMIT 1',
    [ref.tenantId, ref.runId, seq],
  );
  const fromSnapshot = rows[0]?.seq ?? 0;
  const events = await readEvents(db, ref, { afterSeq: fromSnapshot, toSeq: seq, limit: seq - fromSnapshot });
  const event = events.at(-1);
  if (event?.seq !== seq) return undefined;

  const view = viewOf(rows[0] && (JSON.parse(rows[0].state) as Snapshot));
  for (const step of await finishedBefore(db, ref, view, events)) view.steps.set(step.step_id, step);
  for (const earlier of events.slice(0, -1)) fold(view, ref.runId, earlier);
  const before = { run: view.run, steps: new Map(view.steps) };
  fold(view, ref.runId, event);
  return { event, before, after: view, fromSnapshot };
}

/** The steps that `events` touch and that had finished by the snapshot, as they were then. */
async function finishedBefore(
  db: Database,
  ref: RunRef,
  snapshot: RunView,
  events: StoredEvent[],
): Promise<StepState[]> {
  const toSeq = snapshot.run?.seq;
  if (toSeq === undefined) return [];
  const ids = new Set(
    events.flatMap(({ step_id }) => (step_id === null || snapshot.steps.has(step_id) ? [] : step_id)),
  );
  const rows = await readSteps(
    db,
    ref.tenantId,
    [...ids].map((step_id) => ({ run_id: ref.runId, step_id })),
  );
  const rebuilt = [];
  for (const { step_id, seq } of rows.filter(
    (row): row is StepState => row !== undefined && row.seq <= toSeq,
  )) {
    const own = await readEvents(db, ref, { afterSeq: seq - 1, toSeq, stepId: step_id, limit: toSeq });
    const fromOwn = (step: StepState | undefined, event: StoredEvent) =>
      foldStep(step, { ...event, step_id }, event.seq);
    rebuilt.push(own.reduce(fromOwn, undefined));
  }
  return rebuilt.filter((step) => step !== undefined);
}
