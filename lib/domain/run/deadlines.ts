import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { type Draft, GATE } from './draft';
import { closeQuestionsOf, endRun } from './end-run';
import { closeRollbackRun } from './rollback';
import { isWrite, type RunState, type StepState } from './state';

const IDLE_MS = 30 * 60_000;
/** A client that crashed never says that its conversation has ended. */
const CONVERSATION_IDLE_MS = 24 * 60 * 60_000;

/** When a run that nobody will finish closes, if nothing more happens in it. */
export function idleAt({ implicit, conversation, active_at }: RunState): string | undefined {
  if (!implicit && !conversation) return undefined;
  return new Date(Date.parse(active_at) + (implicit ? IDLE_MS : CONVERSATION_IDLE_MS)).toISOString();
}

/**
 * Every command starts here, so a deadline holds whether or not a sweeper has run.
 * Returns the next deadline that is still ahead.
 */
export function settleDeadlines(draft: Draft): string | undefined {
  for (;;) {
    const next = earliest(draft.run);
    if (next && next.deadline <= draft.ts) {
      if (next.step_id === null) {
        settleIdleRun(draft);
        if (draft.run.status === 'running') endRun(draft, GATE, 'quota_exceeded');
        continue;
      }
      if (lapse(draft, draft.step(next.step_id))) continue;
      // The step was read after the run, and has moved on. This decision will lose its append.
      return next.deadline;
    }
    settleIdleRun(draft);
    closeRollbackRun(draft);
    return next?.deadline;
  }
}

/** A step's deadline, or with no step the end of the run's own time. */
export function earliest(run: RunState): { step_id: string | null; deadline: string } | undefined {
  let first: ReturnType<typeof earliest> =
    run.ends_by && run.status === 'running' ? { step_id: null, deadline: run.ends_by } : undefined;
  for (const { step_id, deadline } of run.open) {
    if (deadline && (!first || deadline < first.deadline)) first = { step_id, deadline };
  }
  return first;
}

function lapse(draft: Draft, step: StepState | undefined): boolean {
  if (!step || step.kind === 'record' || step.last_seq > draft.run.seq) return false;
  const { step_id } = step;
  if (step.kind === 'question') {
    draft.emit(GATE, 'question_closed', step_id, { status: 'expired' });
  } else if (step.status === 'pending' && step.approval?.escalate?.[0]) {
    const [{ approval_id }, { groups }] = [step.approval, step.approval.escalate[0]];
    draft.emit(GATE, 'approval_escalated', step_id, { approval_id, groups });
  } else if (step.status === 'pending') {
    const stops = step.approval?.on_reject === 'terminate' && !draft.run.implicit;
    const next = stops ? 'The run has been stopped.' : 'You may ask again.';
    const reason_digest = draft.store(`Nobody decided in time, so the call did not run. ${next}`);
    draft.emit(GATE, 'call_expired', step_id, { code: 'approval_timeout', reason_digest });
    if (stops) endRun(draft, GATE, 'terminated');
  } else if (step.status === 'approved') {
    const reason_digest = draft.store('The permission ran out before the call was sent. You may ask again.');
    draft.emit(GATE, 'call_expired', step_id, { code: 'approval_too_old', reason_digest });
  } else {
    const status = isWrite(step) || runByAgent(step.executor) ? 'unknown' : 'failed';
    const reason_digest = draft.store('No outcome was recorded in time.');
    closeQuestionsOf(draft, step_id);
    draft.emit(GATE, 'call_outcome', step_id, { status, code: 'lease_lost', reason_digest });
  }
  return true;
}

function settleIdleRun(draft: Draft): void {
  const { status, open, key_held_until } = draft.run;
  if (key_held_until && key_held_until <= draft.ts) draft.emit(GATE, 'key_released', null, {});
  const closesAt = status === 'running' && open.length === 0 && idleAt(draft.run);
  if (closesAt && closesAt <= draft.ts) endRun(draft, GATE, 'idle');
}
