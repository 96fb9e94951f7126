import { clamp } from 'es-toolkit';
import { messageOf } from '@/lib/core/errors';
import { msOfDays, periodsOf, type Removable } from '@/lib/domain/config/retention';
import type { After } from '@/lib/log/removal/old-runs';
import { doRemovalChore } from '@/lib/log/removal/remove-runs';
import type { Gate } from '@/lib/runtime/gate';
import { pruneWorkingTables } from './prune';
import { removeOld } from './remove-old';

const CLAIM_MS = 10_000;

/** Each sweep that removes something adds to the tenant's stream for good, so a long period is swept seldom. */
const pauseFor = (days: number) => clamp(msOfDays(days) / 20, 1_000, 3_600_000);

/** A claim only puts the due time off: if this node dies, or the step fails, the sweep comes due again. */
const CLAIM = `
  UPDATE retention_sweeps SET due_at = $2
  WHERE tenant_id = (SELECT tenant_id FROM retention_sweeps WHERE due_at <= $1 ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING tenant_id, place`;

interface Place {
  what: Removable;
  after?: After;
}

/** Takes one small step of some tenant's retention. True if there may be more. */
export async function stepRetention(gate: Gate): Promise<boolean> {
  const { prisma, pool } = gate.db;
  if (
    (await prisma.removalChore.findFirst()) &&
    (await prisma.$transaction(doRemovalChore, { maxWait: 30_000, timeout: 30_000 }))
  )
    return true;

  const now = gate.clock.now();
  const due_at = new Date(now + CLAIM_MS);
  const [sweep] = (
    await pool.query<{ tenant_id: string; place: string | null }>(CLAIM, [new Date(now), due_at])
  ).rows;
  if (!sweep) return false;
  // A new version of the configuration starts the sweep again, and this step then leaves it so.
  const where = { tenant_id: sweep.tenant_id, due_at };
  try {
    const { place, waitMs } = await stepOf(
      gate,
      sweep.tenant_id,
      sweep.place ? (JSON.parse(sweep.place) as Place) : undefined,
    );
    const data = {
      place: place ? JSON.stringify(place) : null,
      due_at: new Date(gate.clock.now() + waitMs),
      problem: null,
    };
    await prisma.retentionSweep.updateMany({ where, data });
  } catch (error) {
    await prisma.retentionSweep.updateMany({
      where,
      data: { problem: messageOf(error).trim().split('\n').at(-1) },
    });
    throw error;
  }
  return true;
}

async function stepOf(
  gate: Gate,
  tenantId: string,
  from?: Place,
): Promise<{ place?: Place; waitMs: number }> {
  const authority = await gate.authorities.current(tenantId);
  const periods = periodsOf(authority.policy.config.retention);
  const at = Math.max(
    0,
    periods.findIndex(({ what }) => what === from?.what),
  );
  const [period, next] = periods.slice(at);
  const rest = period && (await removeOld(gate, authority, { ...period, after: from?.after }));
  if (rest) return { place: { what: period.what, ...rest }, waitMs: 0 };
  if (next) return { place: { what: next.what }, waitMs: 0 };

  const { days } = authority.policy.config.retention ?? {};
  if (days !== undefined)
    await pruneWorkingTables(gate, tenantId, new Date(gate.clock.now() - msOfDays(days)));
  return { waitMs: pauseFor(Math.min(...periods.map((each) => each.days))) };
}

/** It rests for as long as it has worked, so that catching up on years leaves the store to the calls half of the time. */
export async function keepToRetention(gate: Gate): Promise<boolean> {
  const started = performance.now();
  const more = await stepRetention(gate);
  if (more) await gate.background.pause(performance.now() - started);
  return more;
}
