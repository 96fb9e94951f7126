import { seeded } from './random';
import { LEASE_MS } from './tools';

export type Store = 'postgres' | 'embedded';
export type FaultKind = 'kill_node' | 'kill_all_nodes' | 'kill_postgres' | 'freeze_postgres' | 'pause_node';

export interface PlannedFault {
  kind: FaultKind;
  node: number;
  /** It strikes `delayMs` after the call with this index has begun. */
  atCall: number;
  delayMs: number;
  lastsMs: number;
}

export const NODES: Record<Store, number> = { postgres: 2, embedded: 1 };

const MIX: Record<Store, Partial<Record<FaultKind, number>>> = {
  postgres: { kill_node: 7, kill_all_nodes: 2, kill_postgres: 5, freeze_postgres: 3, pause_node: 3 },
  embedded: { kill_node: 17, pause_node: 3 },
};

const LASTS_MS: Record<FaultKind, [number, number]> = {
  kill_node: [0, 500],
  kill_all_nodes: [0, 500],
  kill_postgres: [500, 2_000],
  freeze_postgres: [6_000, 7_000],
  pause_node: [LEASE_MS + 500, LEASE_MS + 2_000],
};

/** The faults are spread over the calls, and open with one of each kind. */
export function planFaults(seed: number, count: number, calls: number, store: Store): PlannedFault[] {
  const random = seeded(seed, 'faults');
  const opening = Object.keys(MIX[store]) as FaultKind[];
  return Array.from({ length: count }, (_, index) => {
    const kind = opening[index] ?? random.weighted(MIX[store]);
    return {
      kind,
      node: random.between(0, NODES[store]),
      atCall: Math.floor(((index + 0.5) * calls) / count),
      delayMs: random.between(0, 30),
      lastsMs: random.between(...LASTS_MS[kind]),
    };
  });
}
