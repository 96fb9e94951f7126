import type { List } from '@/lib/core/wire';
import { authorise, can, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

export interface Startable {
  context: string;
  environment: string;
  example?: string;
}

/** The contexts in which this person may start a run. Their addresses are configuration, and are left out. */
export async function listStartable(gate: Gate, who: Staff): Promise<List<Startable>> {
  authorise(who, 'read_runs');
  const { policy } = await gate.authorities.current(who.tenantId);
  const items = (can(who, 'operate') ? policy.config.contexts : []).flatMap(({ name, environment, start }) =>
    start ? [{ context: name, environment, example: start.example }] : [],
  );
  return { items, next_cursor: null };
}
