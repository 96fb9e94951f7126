import { setTimeout as sleep } from 'node:timers/promises';
import type { GateNode } from './node';
import type { FaultKind, PlannedFault } from './plan-faults';
import type { Rig } from './rig';

/** When a fault was in force: from its signal until its mending began. */
export interface Spell {
  kind: FaultKind;
  fromMs: number;
  toMs: number;
}

/** Resolves once the fault has struck, lasted and been mended. A node is started again only if it was killed. */
export async function strike({ nodes, cluster }: Rig, fault: PlannedFault): Promise<Spell> {
  const node = nodes[fault.node] as GateNode;
  const all = (act: (node: GateNode) => Promise<void>) => () => Promise.all(nodes.map(act));
  const ways: Record<FaultKind, [begin: () => unknown, mend: () => unknown]> = {
    kill_node: [() => node.kill(), () => node.start()],
    kill_all_nodes: [all((each) => each.kill()), all((each) => each.start())],
    pause_node: [() => node.pause(), () => node.resume()],
    kill_postgres: [() => cluster?.kill(), () => cluster?.start()],
    freeze_postgres: [() => cluster?.freeze(), () => cluster?.thaw()],
  };
  const [begin, mend] = ways[fault.kind];
  await sleep(fault.delayMs);
  const begun = begin();
  const fromMs = Date.now();
  await begun;
  await sleep(fault.lastsMs);
  const toMs = Date.now();
  await mend();
  return { kind: fault.kind, fromMs, toMs };
}
