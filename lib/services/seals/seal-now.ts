import { damaged } from '@/lib/log/seals/read-seals';
import { sealTenant } from '@/lib/log/seals/seal-tenant';
import type { Seal } from '@/lib/proof/seal';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

/** A seal over everything logged so far. It is the latest one if nothing has happened since. */
export async function sealNow(gate: Gate, who: Staff): Promise<Seal> {
  authorise(who, 'audit');
  for (;;) {
    const { seal, more } = await sealTenant(gate, who.tenantId);
    if (!seal) throw damaged('the tenant’s events are hidden from the sealer');
    if (!more) return seal;
  }
}
