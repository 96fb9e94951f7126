import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { jsonObject } from '@/lib/core/wire';
import { name as entryName } from '@/lib/domain/config/fields';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { loadServer, Review } from './load';
import { edit, type Proposal } from './proposal';

export const AddServer = z.strictObject({ entry: jsonObject, ...Review });
export const ReplaceServer = AddServer.extend({ base_version: z.int32().min(0) });

export async function planAddition(gate: Gate, who: Staff, input: unknown): Promise<Proposal> {
  authorise(who, 'configure');
  const { entry, ...review } = parseInput(AddServer, input);
  const { name } = parseInput(z.object({ name: entryName }), entry);
  const { policy, configVersion } = await gate.authorities.current(who.tenantId);
  if (policy.config.servers.some((server) => server.name === name))
    throw new GateError('already_exists', `A server is named "${name}" already.`);
  return { base_version: configVersion, edits: [edit('server', name, entry)], ...review };
}

/** The pins stay, so a server that now describes its tools otherwise has them held. */
export async function planReplacement(
  gate: Gate,
  who: Staff,
  name: string,
  input: unknown,
): Promise<Proposal> {
  authorise(who, 'configure');
  const { entry, ...rest } = parseInput(ReplaceServer, input);
  await loadServer(gate, who, name);
  return { ...rest, edits: [edit('server', name, { name, ...entry })] };
}
