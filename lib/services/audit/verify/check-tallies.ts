import { findWrongTally } from '@/lib/queries/audit/tables';
import { removalsOf } from './check-removals';
import type { Verification } from './verification';

/** The dashboard's counts are those of the steps, a day at a time. The steps have been compared with the log. */
export async function checkTallies(check: Verification): Promise<void> {
  for await (const tenant_id of check.tenants()) {
    // A fault in the steps would show here too, and has been reported where it lies.
    if (check.hasFaultIn(tenant_id)) continue;
    const slot = await wrongSlot(check, tenant_id);
    const problem = slot && `the counts for ${slot.toISOString()} are not those of the steps`;
    if (problem) check.fault({ tenant_id, stream_id: 'tallies' }, problem);
  }
}

/** Retention may take more steps while they are being counted. */
async function wrongSlot(check: Verification, tenant: string): Promise<Date | undefined> {
  const removals = removalsOf(check, tenant);
  const { until } = removals;
  const slot = await findWrongTally(check.db, tenant, until);
  if (!slot || slot.getTime() <= until) return slot;
  return slot.getTime() <= (await removals.catchUp()).until ? wrongSlot(check, tenant) : slot;
}
