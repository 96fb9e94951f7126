import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { authorise, type Staff } from '@/lib/domain/permissions';
import { acceptDrift, driftDigest, toolIn } from '@/lib/domain/servers/drift';
import type { Gate } from '@/lib/runtime/gate';
import { askServer, loadServer, Review } from './load';
import { edit, type Proposal } from './proposal';

export const AcceptDrift = z.strictObject({
  /** Of the drift that the admin read. */
  digest: z.string().max(100),
  /** By the server's own names. Without it, every held tool that the server still offers. */
  tools: z.array(z.string().max(1000)).min(1).max(1000).optional(),
  ...Review,
});

export async function planAcceptance(
  gate: Gate,
  who: Staff,
  name: string,
  input: unknown,
): Promise<Proposal> {
  authorise(who, 'configure');
  const { digest, tools, ...review } = parseInput(AcceptDrift, input);
  await askServer(gate, who, (await loadServer(gate, who, name)).server, true);
  const { version, pins } = await loadServer(gate, who, name);
  const drift = pins?.drift;
  if (!drift) throw new GateError('wrong_state', 'No tool of this server is held.');
  if (driftDigest(drift) !== digest)
    throw new GateError(
      'config_conflict',
      'That is not what the server says now. Read the difference again.',
    );

  const names = tools ?? drift.tools.map((tool) => tool.name);
  const lacking = names.length > 0 ? names.find((tool) => !toolIn(drift, tool)) : drift.held[0];
  if (lacking !== undefined) {
    const why = drift.held.includes(lacking)
      ? 'is no longer offered, so it can only be retired'
      : 'is not held';
    throw new GateError('wrong_state', `"${lacking}" ${why}.`);
  }
  return {
    base_version: version,
    edits: [edit('definitions', name, acceptDrift(pins, drift, names))],
    ...review,
  };
}
