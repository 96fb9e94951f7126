import { setTimeout as sleep } from 'node:timers/promises';
import { GateError } from '@/lib/core/errors';
import type { Outcome } from '@/lib/core/outcome';
import { type Command, decide, type Decision } from '@/lib/domain/run/decide';
import type { Draft } from '@/lib/domain/run/draft';
import type { RunRef } from '@/lib/log/read';
import { assumeBasis, loadBasis, namedSteps } from './basis';
import { commit } from './commit';
import { startWhatIsDue } from './dispatch';
import { DriftCheck } from './drift-check';
import type { Gate } from './gate';
import { type Errand, LiveFacts } from './live-facts';
import { callNextInLine, movesALine, newPlace, standInLine } from './lock-line';
import { Missing } from './missing';
import type { TwinReading } from './recent-calls';
import { type Basis, runKey } from './run-cache';

const MAX_ATTEMPTS = 100;
const MAX_BACKOFF_MS = 50;

/** These may be decided on a state that is still being committed, so that a run's parallel calls share commits. */
const OVERLAPPING: Command['kind'][] = ['propose', 'record_answer', 'report_outcome', 'deliver'];

export interface Transacted {
  /** The run, and the steps that the command looked at, as it left them. */
  draft: Draft;
  stepId?: string;
}

/**
 * Decides a command against the run as it is now, commits the events, and sends what they permit. Throws its refusal.
 * A request that gives `twin` has just read the tenant's authority too.
 */
export async function transact(
  gate: Gate,
  ref: RunRef,
  command: Command,
  twin?: TwinReading,
): Promise<Transacted> {
  const errand = {
    targetReads: new Map<string, Outcome>(),
    drift: new DriftCheck(gate, ref.tenantId),
    starting: command.kind === 'start_rollback' ? command.plan : undefined,
    place: newPlace(gate),
    twin: twin?.runId === ref.runId ? twin : undefined,
  };
  for (let tries = 0, lost = 0; tries < MAX_ATTEMPTS; tries++) {
    const result = await attempt(gate, ref, command, errand, lost);
    if (result instanceof Missing) await result.fetch();
    else if (result === 'again') await backOff(lost++);
    else {
      startWhatIsDue(gate, ref, result.draft, (next) => transact(gate, ref, next));
      if (result.refusal) throw result.refusal;
      return { draft: result.draft, stepId: result.stepId };
    }
  }
  throw new GateError('unavailable', 'Too many requests compete for this run or limit. Try again.');
}

/** A run's commands are decided one at a time on a node. The next begins once this one's append is on its way. */
async function attempt(
  gate: Gate,
  ref: RunRef,
  command: Command,
  errand: Errand & { drift: DriftCheck; place: number },
  lost: number,
): Promise<Decision | Missing | 'again'> {
  const leave = await gate.lines.join(runKey(ref));
  let facts: LiveFacts | undefined;
  try {
    if (!OVERLAPPING.includes(command.kind)) await gate.runs.committed(ref);
    let basis = lost === 0 ? assumeBasis(gate, ref, command) : undefined;
    if (!basis) {
      await gate.runs.committed(ref);
      basis = await loadBasis(gate, ref, namedSteps(command));
    }
    const { run, assumed } = basis;
    const live = (facts = new LiveFacts(gate, ref, basis, errand, lost));
    const pacedKey = command.kind === 'propose' ? command.agent.keyId : undefined;
    const decision = await withFacts(gate, ref, live, () => decide(ref.runId, run, command, live), pacedKey);
    // A target is read only on a fresh basis: a cached one may hold a key or a tool that has been withdrawn.
    if (decision instanceof Missing) return assumed ? 'again' : decision;
    const { draft } = decision;
    if (draft.events.length === 0 && assumed) return 'again';
    if (draft.events.length > 0) {
      const check = errand.drift.dueFor(draft);
      if (check) return assumed && !errand.twin ? 'again' : new Missing(check, true);
      for (const send of draft.sends) send.withheld = errand.drift.refusalOf(send.tool);
      if (!(await commit(gate, ref, basis, live, decision, leave))) return 'again';
    }
    // The decision stands even if this fails. The call then takes its place when it next looks.
    if (draft.awaitedLocks.size > 0)
      await gate.background.run('keep a place in line', {}, () =>
        standInLine(gate, ref, draft, errand.place),
      );
    if (movesALine(basis, draft))
      callNextInLine(gate, ref.tenantId, (next, step_id) =>
        transact(gate, next, { kind: 'dispatch', step_id }),
      );
    return decision;
  } finally {
    facts?.release();
    leave();
  }
}

/** Runs `work` until it has every fact that it asks the store for. A target's is left to the caller. */
async function withFacts<Value>(
  gate: Gate,
  ref: RunRef,
  facts: LiveFacts,
  work: () => Value,
  pacedKey?: string,
): Promise<Value | Missing> {
  const now = () => {
    facts.now = gate.clock.now();
    return work();
  };
  for (;;) {
    try {
      return pacedKey === undefined ? now() : await gate.share.paced(pacedKey, now);
    } catch (thrown) {
      if (!(thrown instanceof Missing)) throw thrown;
      if (thrown.remote) return thrown;
      await gate.runs.committed(ref);
      await thrown.fetch();
    }
  }
}

async function backOff(attempt: number): Promise<void> {
  if (attempt > 1) await sleep(Math.random() * Math.min(attempt * 2, MAX_BACKOFF_MS));
}

/** Asks the core a question about the run as it is now, and commits nothing. */
export async function consult<Value>(
  gate: Gate,
  ref: RunRef,
  stepIds: string[],
  ask: (basis: Basis, facts: LiveFacts) => Value,
): Promise<Value> {
  const targetReads = new Map<string, Outcome>();
  const drift = new DriftCheck(gate, ref.tenantId);
  for (;;) {
    const basis = await loadBasis(gate, ref, stepIds);
    const facts = new LiveFacts(gate, ref, basis, { targetReads, drift });
    const answer = await withFacts(gate, ref, facts, () => ask(basis, facts)).finally(() => facts.release());
    if (!(answer instanceof Missing)) return answer;
    await answer.fetch();
  }
}
