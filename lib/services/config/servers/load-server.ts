import { z } from 'zod';
import { GateError, messageOf } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { searchText } from '@/lib/core/wire';
import type { EntryKind } from '@/lib/domain/config/change/edits';
import { maskEntry } from '@/lib/domain/config/mask';
import type { Server } from '@/lib/domain/config/schema';
import { pinsOf } from '@/lib/domain/config/servers/drift';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { can, type Staff } from '@/lib/domain/permissions';
import type { CompiledTool, Policy } from '@/lib/domain/policy/compile';
import type { Listing } from '@/lib/domain/policy/types';
import type { Gate } from '@/lib/runtime/gate';
import { recordListing } from '@/lib/runtime/record-listing';
import type { EntryEdit } from '@/lib/services/config/changes/propose-change';

/** What every change to a server takes, and hands on to change review. */
export const Review = { reason: searchText.optional(), dry_run: z.boolean().optional() };

function toolsOn({ tools }: Policy, server: string): CompiledTool[] {
  return [...tools.values()].filter((tool) => tool.server?.name === server);
}

export function upstreamName({ spec }: CompiledTool): string | undefined {
  return abilitiesOf(spec.executor).served?.name;
}

export async function loadServer(gate: Gate, { tenantId }: Staff, name: unknown) {
  const { policy, configVersion } = await gate.authorities.current(tenantId);
  const server = policy.config.servers.find((each) => each.name === name);
  if (!server) throw new GateError('not_found', 'There is no such server.');
  const pins = pinsOf(policy.definitions, server.name);
  return { policy, version: configVersion, server, pins, tools: toolsOn(policy, server.name) };
}

/** Asks the server now, and holds what has drifted. The refusal may quote its standard error, so it is for admins. */
export async function askServer(
  gate: Gate,
  { tenantId }: Staff,
  server: Server,
  refresh = false,
): Promise<Listing> {
  const listing = await gate.executors.listTools(tenantId, server).catch((error: unknown) => {
    throw new GateError('upstream_failed', messageOf(error).toWellFormed());
  });
  await recordListing(gate, tenantId, server, listing, refresh);
  return listing;
}

export type ServerItem = Awaited<ReturnType<typeof presentServer>>;

export async function presentServer(gate: Gate, who: Staff, policy: Policy, server: Server) {
  const tools = toolsOn(policy, server.name).map(({ spec }) => spec.tool);
  const { state, retry_at, error } = await gate.executors.serverState(who.tenantId, server);
  const trusted = can(who, 'configure');
  return {
    name: server.name,
    entry: trusted ? server : maskEntry('server', server),
    pinned_version: pinsOf(policy.definitions, server.name)?.version,
    tools,
    held: tools.filter((tool) => policy.held.has(tool)),
    /** As the node that answers sees it. */
    connection: { state, retry_at, error: trusted ? error : undefined },
  };
}

/** The input of `proposeChange`. Nothing about a server changes in any other way. */
export interface Proposal {
  base_version: number;
  edits: EntryEdit[];
  reason?: string;
  dry_run?: boolean;
}

export function edit(kind: EntryKind, name: string, value: object | null): EntryEdit {
  return { kind, name, value: JSON.parse(JSON.stringify(value)) as JsonObject | null };
}
