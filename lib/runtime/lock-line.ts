import { remembered } from '@/lib/core/remembered';
import type { Draft } from '@/lib/domain/run/draft';
import { awaitsDispatch, type StepState } from '@/lib/domain/run/state';
import { keepPlace, readNextInLine } from '@/lib/log/locks';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from './gate';
import { type Basis, runKey } from './run-cache';

/** A waiting call looks again this often, in case the node that should have woken it has died. */
export const LOOK_AGAIN_MS = 4_000;
/** An agent that has not claimed for this long is passed over, until it claims again. */
const PLACE_KEPT_MS = 10_000;

let lastPlace = 0;

/** The time, made to rise with each call so that two in one millisecond keep their order. */
export function newPlace({ clock }: Gate): number {
  const now = clock.now();
  return (lastPlace = Math.floor(lastPlace) === Math.floor(now) ? lastPlace + 0.001 : now);
}

/** Gives each call that the decision left waiting for a lock its place, or renews it. */
export async function standInLine(gate: Gate, ref: RunRef, draft: Draft, place: number): Promise<void> {
  const after = (ms: number) => new Date(gate.clock.now() + ms);
  for (const [step_id, bucket] of draft.awaitedLocks) {
    const times = awaitsDispatch(draft.call(step_id))
      ? { lookAt: after(LOOK_AGAIN_MS) }
      : { until: after(PLACE_KEPT_MS) };
    await keepPlace(gate.db, ref, { step_id, bucket, place, ...times });
  }
}

const holdsOrWaits = (step: StepState | undefined) =>
  step?.kind === 'call' &&
  (step.status === 'executing' ||
    step.status === 'unknown' ||
    (step.status === 'approved' && step.code === 'resource_locked'));

/** A call that has just joined a line counts too: the lock may have come free while it did. */
export function movesALine({ steps }: Basis, draft: Draft): boolean {
  const { tools } = draft.facts.authority.policy;
  return (
    draft.awaitedLocks.size > 0 ||
    [...draft.view.steps].some(
      ([id, step]) =>
        step?.kind === 'call' &&
        tools.get(step.tool)?.spec.target?.resource !== undefined &&
        holdsOrWaits(steps.get(id)) &&
        !holdsOrWaits(step),
    )
  );
}

/** By tenant: whether the lines have moved again since the reading that is under way. */
const readingOf = remembered<Gate, Map<string, boolean>>(() => new Map());

/** Sends the first call in each line whose lock is free, or tells its agent to claim it. */
export function callNextInLine(
  gate: Gate,
  tenantId: string,
  dispatch: (ref: RunRef, stepId: string) => Promise<unknown>,
): void {
  const tenants = readingOf(gate);
  if (tenants.has(tenantId)) return void tenants.set(tenantId, true);
  const fields = { tenant_id: tenantId };
  void gate.background.run('call the next in line', fields, async () => {
    try {
      do {
        tenants.set(tenantId, false);
        for (const { run_id, step_id, claims } of await readNextInLine(gate.db, tenantId, gate.clock.now())) {
          const ref = { tenantId, runId: run_id };
          if (claims) gate.notices.tell('lock_free', runKey(ref), { step_id });
          else if (!gate.background.closing)
            void gate.background.run('dispatch a call', fields, () => dispatch(ref, step_id));
        }
      } while (tenants.get(tenantId));
    } finally {
      tenants.delete(tenantId);
    }
  });
}
