import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { proveEvents, type ProvenEvents } from '@/lib/services/seals/prove-events';
import type { Explanation } from './explain';

export function proveCall(gate: Gate, who: Staff, { run_id, events }: Explanation): Promise<ProvenEvents> {
  return proveEvents(gate, who, run_id, { seqs: events.map(({ seq }) => seq) });
}
