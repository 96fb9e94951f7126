import { fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import { merge } from '@/lib/core/merge';
import type { ApprovalStatus } from '@/lib/core/vocabulary';
import { FIRST_ATTEMPT_MS } from './due';
import type { Ending, RunEvent, VerdictFacts } from './events';
import { aftermathChange, type CallChange, withBaseline } from './fold-aftermath';
import { requestChange } from './fold-request';
import type { CallStep, QuestionStep, StepState } from './state';

type StepEvent = RunEvent & { step_id: string };
type Stop = 'blocked' | 'stale' | 'rejected' | 'expired' | 'cancelled';

/** A step's state follows from its own events alone. */
export function foldStep(before: StepState | undefined, event: StepEvent, seq: number): StepState {
  const base = { step_id: event.step_id, seq, last_seq: seq, created_at: event.ts };
  if (event.event_type === 'tool_call') return merge(base, newCall(event)) as CallStep;
  if (event.event_type === 'question_asked') {
    const { question_digest, expires_at, for_step, answerers } = event.payload;
    return {
      ...base,
      kind: 'question',
      status: 'pending',
      question_digest,
      expires_at,
      ...(for_step && { for_step, answerers }),
    };
  }
  if (event.event_type === 'step_recorded') {
    const { failed, ...fields } = event.payload;
    const status = failed ? 'failed' : 'succeeded';
    return { ...base, seq: before?.seq ?? seq, ...fields, kind: 'record', status, ended_at: event.ts };
  }
  if (before?.kind === 'record') throw new Error(`${event.event_type} does not apply to a record`);
  if (!before) throw new Error(`${event.event_type} came before step ${event.step_id} began`);
  return before.kind === 'call'
    ? (Object.assign(merge(before, callChange(before, event)), { last_seq: seq }) as CallStep)
    : { ...before, ...questionChange(event), last_seq: seq };
}

const STATUS_OF_VERDICT = {
  allow: 'approved',
  require_approval: 'pending',
  deny: 'blocked',
  repeat_rejection: 'rejected',
} as const;

function newCall({ payload, ts }: RunEvent<'tool_call'>) {
  const { policy_decision, approval_id, spot_check, merges, facts, ...fields } = payload;
  const status = payload.dispatch ? 'executing' : STATUS_OF_VERDICT[policy_decision];

  return {
    kind: 'call',
    status,
    ...fields,
    config_version: facts.config_version,
    calls_before: facts.calls,
    target_digest: facts.target_digest,
    verdict_digest: facts.verdict_digest,
    parsed_digest: facts.parsed_digest,
    flags_digest: facts.flags_digest,
    after_untrusted: facts.untrusted,
    grant: facts.grant,
    key_owner: facts.key_owner,
    resource_digest: facts.resource_digest,
    observation: withBaseline(undefined, facts, ts),
    dispatched_at: payload.dispatch && ts,

    spot_check: spot_check && 'open',
    ended_at: status === 'blocked' || status === 'rejected' ? ts : undefined,
  } as const;
}

function callChange(step: CallStep, event: StepEvent): CallChange {
  const { ts } = event;
  const close = (status: ApprovalStatus) =>
    step.approval?.status === 'pending' ? { ...step.approval, status, closed_at: ts } : step.approval;
  const stop = <Status extends Stop>(
    status: Status,
    { code, reason_digest }: Ending,
    approval = step.approval,
  ) => {
    return { status, code, reason_digest, approval, ended_at: ts, spot_check: undefined };
  };

  switch (event.event_type) {
    case 'approval_requested':
      return { approval: { ...event.payload, status: 'pending', requested_at: ts, votes: [] } };
    case 'approval_vote': {
      const { kind, person, right, reason_digest } = event.payload;
      const signed_with = event.payload.passkey && fingerprintOf(event.payload.passkey.enrolment);
      const vote = {
        kind,
        signed_with,
        user_id: person.user_id,
        email: person.email,
        at: ts,
        right,
        reason_digest,
      };
      return { approval: step.approval && { ...step.approval, votes: [...step.approval.votes, vote] } };
    }
    case 'approval_granted': {
      const { valid_until, spot_check, facts } = event.payload;
      return {
        status: 'approved',
        valid_until,
        approval: close('approved'),
        grant: facts?.grant,
        spot_check: spot_check && 'open',
      };
    }
    case 'grant_given': {
      const { person, facts, ...terms } = event.payload;
      return {
        gave: {
          ...terms,
          user_id: person.user_id,
          by: person.email,
          at: ts,
          config_version: facts.config_version,
        },
      };
    }
    case 'grant_revoked':
      return { gave: step.gave && { ...step.gave, revoked: true } };
    case 'call_edited': {
      const { replaced_by, changes_digest } = event.payload;
      return { status: 'edited', replaced_by, changes_digest, approval: close('edited'), ended_at: ts };
    }
    case 'call_asked_again':
      return { replaced_by: event.payload.replaced_by };
    case 'call_rejected':
      return { ...stop('rejected', event.payload, close('rejected')), batch_id: event.payload.batch_id };
    case 'call_expired':
      return stop('expired', event.payload, close('expired'));
    case 'call_cancelled':
      return stop('cancelled', event.payload, close('cancelled'));
    case 'call_blocked':
      return { ...stop('blocked', event.payload), ...targetAtRecheck(event.payload.facts) };
    case 'call_stale':
      return { ...stop('stale', event.payload, close('cancelled')), ...targetAtRecheck(event.payload.facts) };
    case 'call_held': {
      const { code, reason_digest, facts } = event.payload;
      return { code, reason_digest, lock_holder: facts?.lock_holder };
    }
    case 'rejection_lifted':
      return { lifted: true };
    case 'call_dispatched': {
      const { facts, ...dispatch } = event.payload;
      return {
        status: 'executing',
        dispatch,
        dispatched_at: ts,
        code: undefined,
        reason_digest: undefined,
        lock_holder: undefined,
        sent_target_digest: facts.target_digest,
        resource_digest: facts.resource_digest,
        observation: withBaseline(step.observation, facts, ts),
      };
    }
    case 'lease_extended':
      return { dispatch: step.dispatch && { ...step.dispatch, ...event.payload } };
    case 'call_outcome': {
      const { http_status, ...answer } = event.payload;
      const answered = answer.code === 'lease_lost' ? undefined : true;
      if (answer.status !== 'unknown') return { ended_at: ts, answered, ...answer };
      const next_at = new Date(Date.parse(ts) + FIRST_ATTEMPT_MS).toISOString();
      return {
        ...answer,
        answered,
        reconciliation: step.dispatch?.reconciles && { attempts: 0, resends: 0, next_at },
      };
    }
    case 'late_answer':
      return {
        answered: true,
        late: event.payload.status,
        task: event.payload.contradicts ? 'open' : step.task,
      };
    case 'call_resolved': {
      const { outcome, reason_digest } = event.payload;
      const settled = {
        reason_digest,
        result_digest: undefined,
        result_cut: undefined,
        settled_by: 'person',
        ended_at: ts,
      } as const;
      return outcome === 'applied'
        ? { ...settled, status: 'succeeded', code: undefined }
        : { ...settled, status: 'failed', code: 'not_applied' };
    }
    case 'outcome_delivered':
      return { delivered_at: ts, ...event.payload };
    case 'spot_check_reviewed':
      return { spot_check: event.payload.verdict };
    default: {
      const { approval } = step;
      const change = approval && requestChange(approval, event);
      return change ? { approval: { ...approval, ...change } } : aftermathChange(step, event);
    }
  }
}

function targetAtRecheck(facts?: VerdictFacts) {
  return { recheck_target_digest: facts?.target_digest, moved_target_digest: facts?.undone_target_digest };
}

function questionChange(event: StepEvent): Partial<QuestionStep> {
  switch (event.event_type) {
    case 'question_answered': {
      const { answer_digest, person } = event.payload;
      return { status: 'answered', answer_digest, answered_by: person.email, ended_at: event.ts };
    }
    case 'outcome_delivered':
      return { delivered_at: event.ts };
    case 'question_closed':
      return { status: event.payload.status, ended_at: event.ts };
    default:
      throw new Error(`${event.event_type} does not apply to a question`);
  }
}
