import { findWrongTally } from '@/lib/queries/audit/tables';
import { removalsOf } from './check-removals';
import type { Verification } from './verification';

/** The dashboard's counts are those of the steps, a day at a time. The steps have been compared with the log. */
export async function checkTallies(check: Verification): Promise<void> {
  for await (const tenant_id of check.tenants()) {
    // A fault in the steps would show here too, and has been reported where it lies.
    if (check.hasFaultIn(tenant_id)) continue;
    const removals = removalsOf(check, tenant_id);
    let [slot, until]: [Date | undefined, number] = [undefined, 0];
    do {
      until = removals.until;
      slot = await findWrongTally(check.db, tenant_id, until);
    } while (slot && (await removals.catchUp()).until > until && slot.getTime() <= removals.until);
    const problem = slot && `the counts for ${slot.toISOString()} are not those of the steps`;
    if (problem) check.fault({ tenant_id, stream_id: 'tallies' }, problem);
  }
}
