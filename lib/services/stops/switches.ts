import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { listStops, type StopItem } from './list';

export interface Switches {
  stops: StopItem[];
  recording: { context: string; until: string }[];
}

/** What sets the usual rules aside at this moment. Whoever sees a call needs to know it. */
export async function getSwitches(gate: Gate, who: Staff): Promise<Switches> {
  const { items: stops } = await listStops(gate, who);
  const { policy } = await gate.authorities.current(who.tenantId);
  const recording = policy.config.contexts.flatMap(({ name, record_mode_until: until }) =>
    until && Date.parse(until) > gate.clock.now() ? [{ context: name, until }] : [],
  );
  return { stops, recording };
}
