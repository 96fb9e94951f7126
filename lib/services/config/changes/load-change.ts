import { GateError } from '@/lib/core/errors';
import { id } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import type { ConfigChange } from '@/lib/db/generated/client';
import type { Edit, EntryKind } from '@/lib/domain/config/change/edits';
import type { Staff } from '@/lib/domain/permissions';
import { emptyConfig, readConfig, type StoredConfig } from '@/lib/log/config-versions';
import { shownTo } from '@/lib/services/config/entry-history';
import { ACCESS, type AccessEdit, PASSKEY } from './hold-change';

export const CHANGE_STATUSES = ['waiting', 'applied', 'rejected', 'withdrawn'] as const;

export type ShownEdit = Edit<EntryKind | AccessEdit['kind'] | typeof PASSKEY>;
export type Change = ReturnType<typeof presentChange>;

/** With every value, as they are applied. */
export const editsOf = (row: ConfigChange) => JSON.parse(row.edits) as Edit[];

export function presentChange(who: Staff, row: ConfigChange) {
  return {
    change_id: row.change_id,
    status: row.status as (typeof CHANGE_STATUSES)[number],
    of: row.source === ACCESS || row.source === PASSKEY ? ('people' as const) : ('configuration' as const),
    waits_for: row.waits_for as 'admin' | 'operator',
    diff: editsOf(row).map(({ kind, name, before, after }): ShownEdit => ({
      kind,
      name,
      before: before && shownTo(who, kind, before),
      after: after && shownTo(who, kind, after),
    })),
    reason: row.reason ?? undefined,
    proposed_by: row.proposed_by,
    proposed_at: row.proposed_at.toISOString(),
    closed_by: row.closed_by ?? undefined,
    closed_at: row.closed_at?.toISOString(),
    version: row.version ?? undefined,
  };
}

export async function loadChange(
  tx: Transaction,
  { tenantId }: Staff,
  changeId: unknown,
): Promise<ConfigChange> {
  const where = { tenant_id: tenantId, change_id: id.safeParse(changeId).data ?? '' };
  const row = await tx.configChange.findFirst({ where });
  if (!row) throw new GateError('not_found', 'There is no such change.');
  return row;
}

export async function loadWaitingChange(
  tx: Transaction,
  who: Staff,
  changeId: unknown,
): Promise<ConfigChange> {
  const row = await loadChange(tx, who, changeId);
  if (row.status === 'waiting') return row;
  throw new GateError('wrong_state', `This change was ${row.status} by ${row.closed_by}.`, {
    closed_by: row.closed_by,
  });
}

export function closeChange(
  tx: Transaction,
  row: ConfigChange,
  who: Staff,
  data: Pick<ConfigChange, 'status' | 'closed_at'> & { version?: number },
) {
  const { tenant_id, change_id } = row;
  const closed_by = who.kind === 'person' ? who.email : 'the operator';
  return tx.configChange.update({
    where: { tenant_id_change_id: { tenant_id, change_id } },
    data: { ...data, closed_by, secret_hash: null },
  });
}

export async function configInForce(tx: Transaction, tenantId: string): Promise<StoredConfig> {
  return (await readConfig(tx, tenantId)) ?? emptyConfig(tenantId);
}

/** Not one who became so by removing the others. */
export async function isSoleAdmin(tx: Transaction, who: Staff): Promise<boolean> {
  if (who.kind !== 'person') return false;
  const against = [{ user_id: { not: who.userId } }, { removed_admins: true }];
  const where = { tenant_id: who.tenantId, roles: { has: 'admin' }, OR: against };
  return (await tx.membership.count({ where })) === 0;
}
