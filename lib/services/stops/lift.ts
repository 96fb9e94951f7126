import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import type { Stop } from '@/lib/domain/run/authority';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { Switch } from './switch';

/** The calls that it held back are rechecked and sent as due work, within seconds. */
export async function liftStop(gate: Gate, who: Staff, input: unknown): Promise<Stop> {
  authorise(who, 'configure');
  const stop = parseInput(Switch, input);
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx) => {
    const { count } = await tx.stop.deleteMany({ where: { tenant_id: who.tenantId, ...stop } });
    if (count === 0) throw new GateError('not_found', 'That stop switch is not on.');
    return { events: [{ event_type: 'stop_lifted', payload: stop }], value: stop };
  });
}
