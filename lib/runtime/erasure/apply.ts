import { GateError } from '@/lib/core/errors';
import type { Transaction } from '@/lib/db/database';
import { ADMIN_STREAM, type AdminEvent } from '@/lib/domain/admin-events';
import { runStream } from '@/lib/domain/run/state';
import { changeTenant } from '@/lib/log/change-tenant';
import { sealCharges } from '@/lib/log/erased-charges';
import { ERASED } from '@/lib/log/erasures';
import { reindex } from '@/lib/log/reindex';
import { findHold } from '@/lib/log/removal/legal-holds';
import { renewedSalt } from '@/lib/log/salts';
import type { Gate } from '@/lib/runtime/gate';
import type { RunErasure } from './survey';

const ERASE = `
  WITH erased AS (
    UPDATE blobs b SET ${ERASED}, erased_seq = $4::int + wanted.n
    FROM unnest($3::text[]) WITH ORDINALITY AS wanted (digest, n)
    WHERE b.tenant_id = $1 AND b.stream_id = $2 AND b.digest = wanted.digest RETURNING b.tenant_id, b.stream_id, b.digest)
  INSERT INTO blob_chores SELECT *, now() FROM erased ON CONFLICT (tenant_id, stream_id, digest) DO NOTHING`;

/** Another erasure has changed one of the runs since they were surveyed. */
export class Overtaken extends GateError {
  constructor() {
    super('unavailable', 'Other erasures in this run are under way. Nothing was erased. Try again.');
  }
}

export class UnderHold extends GateError {
  constructor(readonly runId: string) {
    super('wrong_state', `The legal hold on run "${runId}" covers this content. Lift it first.`, {
      run_id: runId,
    });
  }
}

export async function refuseHeld(tx: Transaction, erasures: RunErasure[]): Promise<void> {
  const losing = erasures.flatMap(({ ref, digests, stepSalt }) =>
    digests.length > 0 || stepSalt ? ref : [],
  );
  const hold =
    losing[0] &&
    (await findHold(
      tx,
      losing[0].tenantId,
      losing.map(({ runId }) => runId),
    ));
  if (hold) throw new UnderHold(hold.run_id);
}

/** Carries out what was surveyed, in every run or in none. `alongside` commits with it. */
export function applyErasure(
  gate: Gate,
  { tenantId: tenant_id, actor, reason }: { tenantId: string; actor: string; reason: string },
  erasures: RunErasure[],
  alongside: (tx: Transaction, now: Date) => Promise<unknown>,
): Promise<void> {
  return changeTenant(gate, { tenantId: tenant_id, actor }, async (tx, now) => {
    const { seq } = await tx.stream.findUniqueOrThrow({
      where: { tenant_id_stream_id: { tenant_id, stream_id: ADMIN_STREAM } },
    });
    await refuseHeld(tx, erasures);
    const events: AdminEvent[] = [];
    for (const { ref, salt, digests: content, parts, stepSalt, indexes, windows } of erasures) {
      const digests = [...content, ...(parts?.unheld ?? []), ...(stepSalt ? [stepSalt] : [])];
      const stream_id = runStream(ref.runId);
      const data = { salt: digests.length > 0 ? renewedSalt() : salt };
      const { count } = await tx.stream.updateMany({ where: { tenant_id, stream_id, salt }, data });
      if (count === 0) throw new Overtaken();
      // A fork that is still running may have used one of those parts again.
      if (
        parts?.unheld.length &&
        parts.layouts !== (await tx.layout.count({ where: { tenant_id, stream_id } }))
      )
        throw new Overtaken();
      await tx.$executeRawUnsafe(ERASE, tenant_id, stream_id, digests, seq + events.length);
      await reindex(tx, ref, indexes);
      await sealCharges(tx, gate.vault, ref, windows, now);
      for (const digest of digests)
        events.push({ event_type: 'blob_erased', payload: { stream_id, digest, reason } });
    }
    const run_ids = { hasSome: erasures.map(({ ref }) => ref.runId) };
    await tx.testAttempt.deleteMany({ where: { tenant_id, run_ids } });
    await alongside(tx, now);
    return { events, value: undefined };
  });
}
