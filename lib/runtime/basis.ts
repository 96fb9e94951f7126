import { randomHex } from '@/lib/core/ids';
import { merge } from '@/lib/core/merge';
import type { Command } from '@/lib/domain/run/decide';
import type { StepState } from '@/lib/domain/run/state';
import { readHead, type RunRef } from '@/lib/log/read';
import { refuseRemoved } from '@/lib/log/removal/removed-runs';
import { GENESIS } from '@/lib/proof/chain';
import type { Gate } from './gate';
import type { Basis } from './run-cache';

/** The run and the tenant's authority as the store has them now. */
export async function loadBasis(gate: Gate, ref: RunRef, stepIds: string[]): Promise<Basis> {
  const read = await gate.clock.sync(() => readHead(gate.db, ref, stepIds));
  if (!read.run) await refuseRemoved(gate.db, ref);
  const cached = gate.runs.get(ref);
  const current = cached?.head === read.head && cached?.salt === read.salt ? cached : undefined;
  const steps = new Map<string, StepState | undefined>(stepIds.map((id) => [id, undefined]));
  for (const step of [...read.steps, ...(current?.steps.values() ?? [])]) steps.set(step.step_id, step);
  return {
    run: read.run,
    head: read.head ?? GENESIS,
    salt: read.salt ?? randomHex(16),
    steps,
    recent: current?.recent,
    // An erasure changes the salt.
    cachedBlobs: cached?.salt === read.salt ? cached?.cachedBlobs : undefined,
    authority: await gate.authorities.atLeast(ref.tenantId, read.authorityVersion),
  };
}

export function namedSteps(command: Command): string[] {
  const evidence = command.kind === 'propose' ? (command.note?.evidence ?? []) : [];
  return 'step_id' in command ? [command.step_id, ...evidence] : [];
}

/** The same from this node's memory, with no query. A decision made on it counts only if its append succeeds. */
export function assumeBasis(gate: Gate, ref: RunRef, command: Command): Basis | undefined {
  const cached = gate.runs.get(ref);
  const authority = gate.authorities.cached(ref.tenantId);
  if (!authority || !gate.clock.isFresh || command.kind === 'look' || command.kind === 'follow_up')
    return undefined;
  if (!cached)
    return command.kind === 'start_run'
      ? { run: undefined, head: GENESIS, salt: randomHex(16), steps: new Map(), authority, assumed: {} }
      : undefined;
  const opens = command.kind === 'add_record' || (command.kind === 'propose' && !command.note?.evidence);
  const newStep = opens ? command.step_id : undefined;
  const known = namedSteps(command).every((id) => id === newStep || cached.steps.has(id));
  return known ? merge(cached, { steps: new Map(cached.steps), authority, assumed: { newStep } }) : undefined;
}
