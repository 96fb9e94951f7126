import { GateError } from '@/lib/core/errors';
import { id } from '@/lib/core/wire';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { StepRef } from '@/lib/domain/run/events';
import type { Gate } from '@/lib/runtime/gate';

/** The first call that was made with a key, whatever the verdict. */
export async function firstCallOf(
  gate: Gate,
  who: Staff,
  keyId: unknown,
): Promise<{ call?: StepRef & { tool: string | null; status: string } }> {
  authorise(who, 'read_config');
  const tenant_id = who.tenantId;
  const key = await gate.db.prisma.agentKey.findFirst({
    where: { tenant_id, id: id.safeParse(keyId).data ?? '' },
  });
  if (!key) throw new GateError('not_found', 'There is no such key.');
  const call = await gate.db.prisma.step.findFirst({
    where: {
      tenant_id,
      agent: key.agent,
      created_at: { gte: key.created_at },
      state: { contains: `"key_id":"${key.id}"` },
    },
    select: { run_id: true, step_id: true, tool: true, status: true },
    orderBy: { created_at: 'asc' },
  });
  return { call: call ?? undefined };
}
