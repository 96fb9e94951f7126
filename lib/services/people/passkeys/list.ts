import { pageAfter } from '@/lib/core/cursor';
import type { List } from '@/lib/core/wire';
import type { Passkey } from '@/lib/db/generated/client';
import { changeIdOf } from '@/lib/domain/passkeys/enrolment';
import { relyingParty } from '@/lib/domain/passkeys/relying-party';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';

export interface PasskeyItem {
  id: string;
  email: string;
  name: string;
  /** Whether it signs votes. With `elsewhere`, it was made for another address of the gate, and does nothing here. */
  status: 'confirmed' | 'waiting' | 'refused' | 'unconfirmed' | 'elsewhere';
  change_id?: string;
  signs_in: boolean;
  created_at: string;
  last_used_at?: string;
}

async function present(gate: Gate, tenant_id: string, rows: Passkey[]): Promise<PasskeyItem[]> {
  const changes = await gate.db.prisma.configChange.findMany({
    where: { tenant_id, change_id: { in: rows.map(({ id }) => changeIdOf(id)) } },
  });
  const here = relyingParty(gate.publicUrl)?.rp_id;
  return rows.map(({ id, email, name, signs_in, rp_id, enrolment, created_at, last_used_at }) => {
    const change = changes.find(({ change_id }) => change_id === changeIdOf(id));
    const asked = change && (change.status === 'waiting' ? 'waiting' : 'refused');
    return {
      ...{ id, email, name, signs_in },
      status: rp_id !== here ? 'elsewhere' : enrolment ? 'confirmed' : (asked ?? 'unconfirmed'),
      change_id: change?.change_id,
      created_at: created_at.toISOString(),
      last_used_at: last_used_at?.toISOString(),
    };
  });
}

export const listOwnPasskeys = service('person', async (gate, who): Promise<PasskeyItem[]> => {
  const where = { tenant_id: who.tenantId, user_id: who.userId };
  return present(
    gate,
    who.tenantId,
    await gate.db.prisma.passkey.findMany({ where, orderBy: { created_at: 'asc' } }),
  );
});

export const listPasskeys = service(
  'read_config',
  (gate, who, input: unknown = {}): Promise<List<PasskeyItem>> => {
    const load = async (after: string, take: number) => {
      const where = { tenant_id: who.tenantId, id: { gt: after } };
      return present(
        gate,
        who.tenantId,
        await gate.db.prisma.passkey.findMany({ where, orderBy: { id: 'asc' }, take }),
      );
    };
    return pageAfter(input, (item) => item.id, load);
  },
);
