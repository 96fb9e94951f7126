import { authorise, type Staff } from '@/lib/domain/permissions';
import { retirementOf } from '@/lib/domain/registry/retire';
import type { Gate } from '@/lib/runtime/gate';
import { loadServer } from './load';
import type { Proposal } from './proposal';

/** The server's tools are retired with it. */
export async function planRemoval(gate: Gate, who: Staff, name: string): Promise<Proposal> {
  authorise(who, 'configure');
  const { version, policy } = await loadServer(gate, who, name);

  return { base_version: version, edits: retirementOf(policy.config, 'server', name) };
}
