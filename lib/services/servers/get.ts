import { authorise, type Staff } from '@/lib/domain/permissions';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import { driftDigest, sameDefinition, toolIn } from '@/lib/domain/servers/drift';
import type { Gate } from '@/lib/runtime/gate';
import { loadServer } from './load';
import { presentServer, type ServerItem } from './present';

export interface DriftedTool {
  /** The server's own name for it. */
  name: string;
  /** `same`: it is held for the server's version, or for a change that has since been taken back. */
  change: 'changed' | 'gone' | 'same';
  pinned: UpstreamTool;
  now?: UpstreamTool;
}

export interface ServerDetail extends ServerItem {
  /** Of the configuration. */
  version: number;
  drift?: { digest: string; version: string; tools: DriftedTool[] };
}

/** From the record alone: the server is not asked. */
export async function getServer(gate: Gate, who: Staff, name: string): Promise<ServerDetail> {
  authorise(who, 'read_config');
  const { policy, version, server, pins } = await loadServer(gate, who, name);
  const item = { ...presentServer(gate, who, policy, server), version };
  const drift = pins?.drift;
  if (!drift) return item;
  const tools = pins.tools
    .filter((pinned) => drift.held.includes(pinned.name))
    .map((pinned): DriftedTool => {
      const now = toolIn(drift, pinned.name);
      const change = sameDefinition(pinned, now) ? 'same' : now ? 'changed' : 'gone';
      return { name: pinned.name, change, pinned, now };
    });
  return { ...item, drift: { digest: driftDigest(drift), version: drift.version, tools } };
}
