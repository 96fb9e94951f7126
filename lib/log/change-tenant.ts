import { GateError } from '@/lib/core/errors';
import { randomHex } from '@/lib/core/ids';
import type { Database, Transaction } from '@/lib/db/database';
import { ADMIN_STREAM, type AdminEvent } from '@/lib/domain/admin-events';
import { chainEvents, GENESIS } from '@/lib/proof/chain';
import type { Clock } from './clock';

export interface TenantChange<Value> {
  /** With none, the change must have written nothing. */
  events: AdminEvent[];
  value: Value;
}

/**
 * Changes a tenant's configuration, people, keys or autonomy, together with the events that say so, and raises
 * its authority version. Changes to one tenant take turns. Inside `change`, query through `tx` alone.
 */
export async function changeTenant<Value>(
  { db, clock }: { db: Database; clock: Clock },
  { tenantId, actor, create = false }: { tenantId: string; actor: string; create?: boolean },
  change: (tx: Transaction, now: Date) => Promise<TenantChange<Value>>,
): Promise<Value> {
  const stream = { tenant_id: tenantId, stream_id: ADMIN_STREAM };
  const where = { tenant_id_stream_id: stream };
  const inTransaction = async (tx: Transaction) => {
    const created = create && (await createTenant(tx, tenantId, new Date(clock.now())));
    const locked = await tx.$queryRaw<unknown[]>`SELECT 1 FROM tenants WHERE id = ${tenantId} FOR UPDATE`;
    if (locked.length === 0) throw new GateError('tenant_not_found', `There is no tenant "${tenantId}".`);

    const now = new Date(clock.now());
    const { events, value } = await change(tx, now);
    const all: AdminEvent[] = created ? [{ event_type: 'tenant_created', payload: {} }, ...events] : events;
    if (all.length === 0) return value;

    const head = await tx.stream.findUniqueOrThrow({ where });
    const drafts = all.map((event) => ({ ...event, step_id: null, ts: now.toISOString(), actor }));
    const { rows, next } = chainEvents({ ...stream, run_id: null }, head, drafts);
    await tx.event.createMany({ data: rows.map((row) => ({ ...stream, ...row })) });
    await tx.stream.update({ where, data: { ...next, unsealed_since: now } });
    await tx.tenant.update({ where: { id: tenantId }, data: { authority_version: { increment: 1 } } });
    return value;
  };
  return db.prisma.$transaction(inTransaction, { maxWait: 30_000, timeout: 30_000 });
}

async function createTenant(tx: Transaction, id: string, now: Date): Promise<boolean> {
  const { count } = await tx.tenant.createMany({ data: { id, created_at: now }, skipDuplicates: true });
  if (count === 0) return false;
  await tx.stream.create({
    data: { tenant_id: id, stream_id: ADMIN_STREAM, seq: 0, head: GENESIS, salt: randomHex(16) },
  });
  return true;
}
