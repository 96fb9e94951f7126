import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { loadServer } from './load';
import { edit, type Proposal } from './proposal';

/** The server's tools are retired with it. */
export async function planRemoval(gate: Gate, who: Staff, name: string): Promise<Proposal> {
  authorise(who, 'configure');
  const { version, tools } = await loadServer(gate, who, name);
  const retired = tools.map(({ spec }) => edit('tool', spec.tool, null));
  return { base_version: version, edits: [edit('server', name, null), ...retired] };
}
