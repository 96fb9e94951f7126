import { actorOf, authorise, type Agent, type Person } from '@/lib/domain/permissions';
import { ROLLBACK_KEY } from '@/lib/domain/run/authority';
import { Draft, GATE } from '@/lib/domain/run/draft';
import type { RunPayloads } from '@/lib/domain/run/events';
import { ROLLBACK_STEP, type NoRollback, type RollbackPlan } from '@/lib/domain/run/rollback';
import { propose } from './propose';

/** Who asks for a rollback: a person, or with none the gate, for harm that it observed. */
type Asker = { person: Person } | { gate: true };

function actorAsking(asker: Asker): string {
  if (!('person' in asker)) return GATE;
  authorise(asker.person, 'operate');
  return actorOf(asker.person);
}

/** Starts the rollback's own run, and proposes its call there. */
export function startRollback(draft: Draft, command: Asker & { plan: RollbackPlan; reason: string }): string {
  const by = actorAsking(command);
  if (draft.view.run) return ROLLBACK_STEP;
  const { context, agent, environment, of, undone, tool, params } = command.plan;
  const { tenantId, configVersion } = draft.facts.authority;
  draft.emit(by, 'run_started', null, {
    context,
    agent,
    environment,
    key_id: ROLLBACK_KEY,
    config_version: configVersion,
    rollback_of: {
      ...of,
      by,
      reason_digest: draft.store(command.reason),
      undone_digest: draft.storeRaw(undone),
    },
  });
  const proposer: Agent = { kind: 'agent', tenantId, keyId: ROLLBACK_KEY, context, agent };
  return propose(draft, { agent: proposer, step_id: ROLLBACK_STEP, tool, params });
}

/** Notes on the operation itself that its rollback has a run, or why it has none. */
export function noteRollback(
  draft: Draft,
  command: Asker & { step_id: string; outcome: RunPayloads['rollback_proposed'] | NoRollback },
): string {
  const { step_id, outcome } = command;
  const actor = actorAsking(command);
  const step = draft.call(step_id);
  if ('run_id' in outcome) {
    if (outcome.attempt > (step.rollback?.attempt ?? 0) || step.undo)
      draft.emit(actor, 'rollback_proposed', step_id, outcome);
    return step_id;
  }
  const moved_target_digest = outcome.moved && draft.storeRaw(outcome.moved);
  // A person has been told why. The log hears of the gate's own failure, and of each new change to the target.
  if (actor === GATE ? step.undo : moved_target_digest && moved_target_digest !== step.moved_target_digest) {
    const reason_digest = draft.store(outcome.reason.toWellFormed());
    draft.emit(actor, 'rollback_refused', step_id, { reason_digest, moved_target_digest });
  }
  return step_id;
}
