import { remembered } from '@/lib/core/remembered';
import { startAutonomySweep } from './autonomy';
import { startDeliveries } from './deliver';
import { startAppSweep } from './end-apps';
import { finishErasures } from './erasure/chores';
import { followUpStep } from './follow-up';
import { hearServers } from './discover';
import type { Gate } from './gate';
import { startKeepingLog } from './keep-log';
import { transact } from './transact';

const PAUSE_MS = 500;
const CLAIMED_AT_ONCE = 50;

/** A claim only puts the due time off: if this node dies, the row comes due again. */
const claimSql = (table: 'steps' | 'runs', key: string, putOff: string) => `
  UPDATE ${table} SET due_at = $1::timestamptz + interval '${putOff}'
  WHERE (${key}) IN (
    SELECT ${key} FROM ${table} WHERE due_at <= $1 ORDER BY due_at LIMIT ${CLAIMED_AT_ONCE} FOR UPDATE SKIP LOCKED)
  RETURNING ${key}`;

const CLAIMS = [
  claimSql('steps', 'tenant_id, run_id, step_id', '5 seconds'),
  claimSql('runs', 'tenant_id, run_id', '1 minute'),
];

interface DueRow {
  tenant_id: string;
  run_id: string;
  step_id?: string;
}

/** Moves on what has come due: deadlines, leases, approved calls, lookups, samples, idle runs and held keys. True if there may be more. */
export async function doDueWork(gate: Gate): Promise<boolean> {
  let more = false;
  for (const claim of CLAIMS) {
    const { rows } = await gate.db.pool.query<DueRow>(claim, [new Date(gate.clock.now())]);
    const moves = Promise.all(rows.map((row) => moveOn(gate, row)));
    // A recheck may wait on a slow target, which must not keep other deadlines waiting.
    await Promise.race([moves, rows.length > 0 && gate.background.pause(PAUSE_MS * 4)]);
    more ||= rows.length === CLAIMED_AT_ONCE;
  }
  return more;
}

/** A row comes due again while its target is still being read. One node need not read it twice. */
const underWayOn = remembered<Gate, Set<string>>(() => new Set());

async function moveOn(gate: Gate, row: DueRow): Promise<void> {
  const busy = underWayOn(gate);
  const key = JSON.stringify(row);
  if (busy.has(key)) return;
  busy.add(key);
  const ref = { tenantId: row.tenant_id, runId: row.run_id };
  await gate.background.run<unknown>('move on due work', row, () =>
    row.step_id ? followUpStep(gate, ref, row.step_id) : transact(gate, ref, { kind: 'tick' }),
  );
  busy.delete(key);
}

export function startDueWork(gate: Gate): void {
  gate.background.every('claim due work', PAUSE_MS, () => doDueWork(gate));
  gate.background.every('send notifications', PAUSE_MS, async () => void (await startDeliveries(gate)));
  startKeepingLog(gate);
  startAutonomySweep(gate);
  startAppSweep(gate);
}

/** Runs before the node answers anything. It throws if the node's keys are not the store's. */
export async function openGate(gate: Gate): Promise<void> {
  hearServers(gate);
  await gate.vault.open();
  await gate.sealKeys.open();
  await finishErasures(gate);
}
