import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from './ref';

/** Lets a key call again before the hold that its stopped run put on it has passed. */
export async function releaseKey(gate: Gate, who: Staff, runId: string) {
  const person = authorisePerson(who, 'operate');
  const { draft } = await transact(gate, runRef(who, runId), { kind: 'release_key', person });
  return { run_id: runId, status: draft.run.status };
}
