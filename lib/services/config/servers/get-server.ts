import { isGateError } from '@/lib/core/errors';
import { driftDigest, sameDefinition, toolIn } from '@/lib/domain/config/servers/drift';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import { readInForce } from '@/lib/services/config/in-force';
import { service } from '@/lib/services/service';
import { listServerTools } from './list-server-tools';
import { askServer, loadServer, presentServer, type ServerItem } from './load-server';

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
  /** The pinned ones, which agents get. */
  instructions?: string;
  drift?: { digest: string; version: string; tools: DriftedTool[]; instructions?: string };
}

/** From the record alone: the server is not asked. */
export const getServer = service('read_config', async (gate, who, name: string): Promise<ServerDetail> => {
  const { policy, version, server, pins } = await loadServer(gate, who, name);
  const item = {
    ...(await presentServer(gate, who, policy, server)),
    version,
    instructions: pins?.instructions,
  };
  const drift = pins?.drift;
  if (!drift) return item;
  const tools = pins.tools
    .filter((pinned) => drift.held.includes(pinned.name))
    .map((pinned): DriftedTool => {
      const now = toolIn(drift, pinned.name);
      const change = sameDefinition(pinned, now) ? 'same' : now ? 'changed' : 'gone';
      return { name: pinned.name, change, pinned, now };
    });
  return {
    ...item,
    drift: { digest: driftDigest(drift), version: drift.version, tools, instructions: drift.instructions },
  };
});

/** Compares the server with its pins now, and brings the diff of what is held up to date. */
export const checkServer = service('configure', async (gate, who, name: string): Promise<ServerDetail> => {
  await askServer(gate, who, (await loadServer(gate, who, name)).server, true);
  return getServer(gate, who, name);
});

/** All that a server's page shows. A server that does not answer leaves its pinned tools, and one that was removed nothing. */
export const viewServer = service(
  'read_config',
  async (gate, who, name: string, { cursor, ask }: { cursor?: string; ask: boolean }) => {
    const { policy } = await readInForce(gate, who);
    if (!policy.config.servers.some((server) => server.name === name)) return undefined;
    const list = (pinned: boolean) => listServerTools(gate, who, name, { pinned, cursor });
    let failure: string | undefined;
    const tools = ask
      ? await list(false).catch((error: unknown) => {
          if (!isGateError(error) || error.code !== 'upstream_failed') throw error;
          failure = error.message;
          return list(true);
        })
      : undefined;
    return {
      server: await getServer(gate, who, name),
      tools,
      failure,
      contexts: [...policy.contexts.keys()],
    };
  },
);
