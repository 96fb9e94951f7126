import type { RiskLevel, ToolAction } from '@/lib/core/vocabulary';
import type { List } from '@/lib/core/wire';
import { authorise, can, type Staff } from '@/lib/domain/permissions';
import { upstreamDigest } from '@/lib/domain/policy/compile-tool';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import { toolIn } from '@/lib/domain/servers/drift';
import { type LookAlike, lookAlikesAmong } from '@/lib/domain/servers/look-alikes';
import { type Suggestion, suggestionOf } from '@/lib/domain/servers/suggest';
import { namedOf } from '@/lib/domain/servers/warnings';
import type { Gate } from '@/lib/runtime/gate';
import { pageByName } from './list';
import { askServer, loadServer, upstreamName } from './load';

export interface OfferedTool {
  name: string;
  /** The pinned one, if the tool is registered. */
  definition: UpstreamTool;
  digest: string;
  suggested?: Suggestion;
  look_alikes: LookAlike[];
  registered: { tool: string; action: ToolAction; risk_level: RiskLevel; held: boolean }[];
}

/** For an admin the server is asked, unless `pinned` is set. Anyone else gets the pinned tools, and starts nothing. */
export async function listServerTools(
  gate: Gate,
  who: Staff,
  name: string,
  input: { pinned?: unknown; cursor?: unknown },
): Promise<List<OfferedTool>> {
  authorise(who, 'read_config');
  const asks = can(who, 'configure') && String(input.pinned) !== 'true';
  const listing = asks ? await askServer(gate, who, (await loadServer(gate, who, name)).server) : undefined;
  const { policy, server, pins, tools } = await loadServer(gate, who, name);
  const fresh = (listing?.tools ?? []).filter(
    (tool) => !toolIn(pins, tool.name) && toolIn(listing, tool.name) === tool,
  );
  const offered = [...(pins?.tools ?? []), ...fresh];
  const named = (tool: UpstreamTool) => ({ ...tool, server: server.name });
  const others = [...policy.tools.values()].filter((tool) => tool.server !== server).map(namedOf);
  const lookAlikesOf = lookAlikesAmong([...others, ...offered.map(named)]);

  const page = await pageByName(input, offered);
  const items = page.items.map((definition) => ({
    name: definition.name,
    definition,
    digest: upstreamDigest(definition),
    suggested: suggestionOf(definition),
    look_alikes: lookAlikesOf(named(definition)),
    registered: tools
      .filter((tool) => upstreamName(tool) === definition.name)
      .map(({ spec: { tool, action, risk_level } }) => ({
        tool,
        action,
        risk_level,
        held: policy.held.has(tool),
      })),
  }));
  return { ...page, items };
}
