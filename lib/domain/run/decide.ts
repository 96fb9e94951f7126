import { GateError, isGateError } from '@/lib/core/errors';
import type { Agent, Person } from '@/lib/domain/permissions';
import { followUp } from '@/lib/domain/run/commands/follow-up';
import { labelIncident } from '@/lib/domain/run/commands/incident';
import { closeTask, lookAgain } from '@/lib/domain/run/commands/resolve';
import { noteRollback, startRollback } from '@/lib/domain/run/commands/roll-back';
import { ROLLBACK_KEY } from './authority';
import { cancelCall, deliver, look } from './commands/agent-call';
import { askAgain, liftRejection } from './commands/ask-again';
import { askAgent, replyToApprover, resumeCall, takeQuestion } from './commands/ask-agent';
import { askTurnAgain, keepOtherAnswer } from './commands/ask-turn-again';
import { claim } from './commands/claim';
import { addComment, setLooking } from './commands/comment';
import { announceCall, givePrompt, withdrawAll } from './commands/conversation';
import { dispatchApproved } from './commands/follow-up';
import { applyGrant, revokeGrant } from './commands/grant';
import {
  adoptChild,
  cancelRun,
  finishRun,
  noteRateLimit,
  releaseKey,
  rollOver,
  startRun,
} from './commands/lifecycle';
import { askForCall, extendLease, followQuestion, keepReceipt } from './commands/in-flight';
import { markStale } from './commands/mark-stale';
import { recordAnswer, reportOutcome } from './commands/outcome';
import { propose } from './commands/propose';
import { answerQuestion, askQuestion } from './commands/question';
import { rateRun } from './commands/rate';
import { addRecord, findRecord } from './commands/record';
import { resolveUnknown } from './commands/resolve';
import { reviewSpotCheck } from './commands/spot-check';
import { vote } from './commands/vote';
import { settleDeadlines } from './deadlines';
import { Draft, noSuchRun } from './draft';
import type { Facts } from './facts';
import { closeRollbackRun } from './rollback';
import type { RunState } from './state';

/** Each returns the id of the step that answers it, if there is one. A refusal keeps what was emitted before it. */
const HANDLERS = {
  start_run: startRun,
  finish_run: finishRun,
  cancel_run: cancelRun,
  roll_over: rollOver,
  adopt_child: adoptChild,
  note_rate_limit: noteRateLimit,
  release_key: releaseKey,
  rate_run: rateRun,
  ask_turn_again: askTurnAgain,
  keep_other_answer: keepOtherAnswer,
  give_prompt: givePrompt,
  announce_call: announceCall,
  withdraw_all: withdrawAll,
  propose,
  look,
  vote,
  add_comment: addComment,
  set_looking: setLooking,
  ask_agent: askAgent,
  take_question: takeQuestion,
  reply_to_approver: replyToApprover,
  resume_call: resumeCall,
  apply_grant: applyGrant,
  revoke_grant: revokeGrant,
  mark_stale: markStale,
  ask_again: askAgain,
  lift_rejection: liftRejection,
  cancel_call: cancelCall,
  dispatch: dispatchApproved,
  follow_up: followUp,
  claim,
  report_outcome: reportOutcome,
  keep_receipt: keepReceipt,
  extend_lease: extendLease,
  ask_for_call: askForCall,
  follow_question: followQuestion,
  record_answer: recordAnswer,
  resolve: resolveUnknown,
  look_again: lookAgain,
  close_task: closeTask,
  start_rollback: startRollback,
  note_rollback: noteRollback,
  label_incident: labelIncident,
  deliver,
  review_spot_check: reviewSpotCheck,
  ask_question: askQuestion,
  answer_question: answerQuestion,
  find_record: findRecord,
  add_record: addRecord,
  /** Nothing but the passing of time. */
  tick: (_draft: Draft, _command: object): undefined => undefined,
};

type Handlers = typeof HANDLERS;
export type Command = {
  [Kind in keyof Handlers]: { kind: Kind } & Parameters<Handlers[Kind]>[1];
}[keyof Handlers];

export interface Decision {
  /** The events, their blobs, and the state after them. */
  draft: Draft;
  stepId?: string;
  /** A refused command still brings the events of deadlines that have passed. */
  refusal?: GateError;
  /** The run's next deadline. The decision must not commit at or after it. */
  notAfter?: string;
}

/** The whole state machine of a run. It knows no database, clock or network. */
export function decide(runId: string, run: RunState | undefined, command: Command, facts: Facts): Decision {
  const draft = new Draft(runId, run, facts);
  let notAfter: string | undefined;
  try {
    const admitted = admit(draft, command);
    if (!run && command.kind !== 'start_run' && command.kind !== 'start_rollback') throw noSuchRun(runId);
    if (run) notAfter = settleDeadlines(draft);
    const handle = HANDLERS[command.kind] as (draft: Draft, command: Command) => string | undefined;
    const stepId = handle(draft, admitted);
    closeRollbackRun(draft);
    // The answer is made from the draft, so it must hold each replacement of the step.
    if (stepId !== undefined && draft.step(stepId)?.kind === 'call') draft.latest(stepId);
    return { draft, notAfter, stepId };
  } catch (error) {
    if (isGateError(error)) return { draft, notAfter, refusal: error };
    throw error;
  }
}

/** An agent has no say in the rollback of its own operation. */
export function ownsRun(agent: Agent, run: Pick<RunState, 'context' | 'agent' | 'rollback_of'>): boolean {
  if (run.rollback_of && agent.keyId !== ROLLBACK_KEY) return false;
  return run.context === agent.context && run.agent === agent.agent;
}

/** Judges the sender by the authority version that the append will check, and not by an earlier reading. */
function admit({ facts, view, runId }: Draft, command: Command): Command {
  if ('agent' in command) {
    if (!facts.authority.keys.has(command.agent.keyId))
      throw new GateError('unauthenticated', 'This key was revoked.');
    if (view.run && !ownsRun(command.agent, view.run)) {
      if (command.kind !== 'start_run') throw noSuchRun(runId);
      throw new GateError('run_id_taken', `Another agent has a run "${runId}". Choose another id.`);
    }
  }
  if (!('person' in command) || !command.person) return command;
  const person: Person | undefined = facts.authority.people.get(command.person.userId);
  if (!person) throw new GateError('forbidden', 'You are no longer a member of this tenant.');
  return { ...command, person: { ...person, signIn: command.person.signIn } };
}
