import { isGateError } from '@/lib/core/errors';
import type { Staff } from '@/lib/domain/permissions';
import { runStream } from '@/lib/domain/run/state';
import { readHead, type RunRef } from '@/lib/log/read';
import { type ChainFault, walkChain } from '@/lib/log/seals/check-run';
import { type PlacedLeaf, readKeys, readLeaves, readSealOver } from '@/lib/log/seals/read-seals';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { anchorOf } from './anchor';

export interface RunIntegrity {
  events: number;
  /** The chain is unbroken from the first event to this one. */
  verified_to: number;
  /** A signed seal holds the chain up to this event. With 0, none does yet. */
  sealed_to: number;
  seal?: { number: number; sealed_at: string; key_id: string };
  fault?: ChainFault;
}

/** Hashes the run's whole chain again, and checks its latest sealed head against that seal's signature. */
export async function getRunIntegrity(gate: Gate, who: Staff, runId: unknown): Promise<RunIntegrity> {
  const { ref } = await authoriseRun(gate, who, runId);
  // Before the head, so that a sealed event beyond the head is a cut tail and never a race.
  const heads = await readLeaves(gate.db, ref.tenantId, runStream(ref.runId));
  const { run, head } = await readHead(gate.db, ref);
  const events = Math.max(run?.seq ?? 0, heads.at(-1)?.seq ?? 0);

  let lastHash: string | undefined;
  let fault = await walkChain(gate.db, ref, { toSeq: events, heads }, ({ hash }) => (lastHash = hash));
  if (lastHash !== head) fault ??= { seq: events, problem: 'its hash is not the stream’s head' };
  const verified_to = fault ? fault.seq - 1 : events;
  const leaf = heads.findLast(({ seq }) => seq <= verified_to);
  const sealed = leaf ? await sealOf(gate, ref, leaf) : { sealed_to: 0 };
  return { events, verified_to, ...sealed, ...(fault && { fault }) };
}

async function sealOf(gate: Gate, ref: RunRef, leaf: PlacedLeaf) {
  try {
    const seal = await readSealOver(gate.db, ref.tenantId, leaf.position);
    const anchor = await anchorOf(gate, ref, { leaf, seal, keys: await readKeys(gate.db) });
    const { number, sealed_at, key_id } = anchor.seal;
    return { sealed_to: leaf.seq, seal: { number, sealed_at, key_id } };
  } catch (error) {
    if (!isGateError(error) || typeof error.details.problem !== 'string') throw error;
    return { sealed_to: 0, fault: { seq: leaf.seq, problem: error.details.problem } };
  }
}
