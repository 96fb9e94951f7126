import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { redrawChatMessages } from '@/lib/log/deliveries';
import { readRun, type RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { applyErasure, Overtaken, refuseHeld } from './apply';
import { type RunErasure, surveyErasure, type Wanted } from './survey';

const MAX_ATTEMPTS = 5;
/** A fork or a rollback that read the content just before it went has committed its copy by then. */
const SECOND_LOOK_MS = 60_000;

/** Why a run's content cannot be erased now. Each has the run that is in the way. */
const OBSTACLES = {
  open: () =>
    'The gate still needs this run’s content. End the run, resolve its unknown outcomes and let its observations finish first.',
  copy_in_use: (run_id: string) =>
    `Run "${run_id}" holds a copy that the gate still needs. End that run and resolve its unknown outcomes first.`,
};

type Obstacle = keyof typeof OBSTACLES;

export class NotErasable extends GateError {
  constructor(
    readonly obstacle: Obstacle,
    readonly runId: string,
  ) {
    super('wrong_state', OBSTACLES[obstacle](runId), { run_id: runId });
  }
}

export async function refuseOpen(gate: Gate, ref: RunRef): Promise<void> {
  const run = await readRun(gate.db, ref);
  const where = { tenant_id: ref.tenantId, run_id: ref.runId, due_at: { not: null } };
  if (run?.status === 'running' || run?.open.length || (await gate.db.prisma.step.count({ where })) > 0)
    throw new NotErasable('open', ref.runId);
}

/** What would go from the run and from its copies. It throws `NotErasable` or `UnderHold` if any of that has to stay. */
export async function planErasure(gate: Gate, ref: RunRef, wanted: Wanted): Promise<RunErasure[]> {
  await refuseOpen(gate, ref);
  const erasures = await surveyErasure(gate, ref, wanted);
  const busy = erasures.find((one) => one.busy);
  if (busy) throw new NotErasable('copy_in_use', busy.ref.runId);
  await refuseHeld(gate.db.prisma, erasures);
  return erasures;
}

/** An erasure that a person asked for. The run's own part of it comes first in the answer. */
export async function eraseInRun(
  gate: Gate,
  ref: RunRef,
  wanted: Wanted,
  by: { actor: string; reason: string },
): Promise<RunErasure[]> {
  const { tenantId } = ref;
  for (let attempt = 1; ; attempt++) {
    const erasures = await planErasure(gate, ref, wanted);
    const digests = erasures[0]?.digests ?? [];
    const calls = erasures.flatMap((one) =>
      one.digests.length > 0 ? one.indexes.map(({ step_id }) => ({ run_id: one.ref.runId, step_id })) : [],
    );
    try {
      await applyErasure(gate, { tenantId, ...by }, erasures, async (tx, now) => {
        const chore = { id: newId('era'), tenant_id: tenantId, run_id: ref.runId, digests };
        await tx.erasureChore.create({
          data: { ...chore, due_at: new Date(now.getTime() + SECOND_LOOK_MS) },
        });
        await redrawChatMessages(tx, tenantId, calls, now);
      });
      return erasures;
    } catch (error) {
      if (!(error instanceof Overtaken) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
