import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { getServer, type ServerDetail } from './get';
import { askServer, loadServer } from './load';

/** Compares the server with its pins now, and brings the diff of what is held up to date. */
export async function checkServer(gate: Gate, who: Staff, name: string): Promise<ServerDetail> {
  authorise(who, 'configure');
  await askServer(gate, who, (await loadServer(gate, who, name)).server, true);
  return getServer(gate, who, name);
}
