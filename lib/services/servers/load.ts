import { z } from 'zod';
import { GateError, messageOf } from '@/lib/core/errors';
import { searchText } from '@/lib/core/wire';
import type { Server } from '@/lib/domain/config/schema';
import type { Staff } from '@/lib/domain/permissions';
import type { CompiledTool, Policy } from '@/lib/domain/policy/compile';
import type { Listing } from '@/lib/domain/policy/types';
import { pinsOf } from '@/lib/domain/servers/drift';
import type { Gate } from '@/lib/runtime/gate';
import { recordListing } from '@/lib/runtime/record-listing';

/** What every change to a server takes, and hands on to change review. */
export const Review = { reason: searchText.optional(), dry_run: z.boolean().optional() };

export function toolsOn({ tools }: Policy, server: string): CompiledTool[] {
  return [...tools.values()].filter((tool) => tool.server?.name === server);
}

export function upstreamName({ spec }: CompiledTool): string {
  return spec.executor.kind === 'mcp' ? spec.executor.name : spec.tool;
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
