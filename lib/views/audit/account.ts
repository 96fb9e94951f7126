import { pick } from 'es-toolkit';
import { fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import type { Config } from '@/lib/domain/config/schema';
import type { BriefBlob, NoteBlob } from '@/lib/domain/run/blobs';
import type { CallStep, RunState } from '@/lib/domain/run/state';
import { shownRight } from '@/lib/views/review/votes';
import { verdictOf } from './calls';
import type { Account, Asking, Recheck, Replacement, TargetAnswer } from './explanation';
import { actOf, eventsOf, personThen, type StepRecord } from './record';
import { rulingOf } from './ruling';

/** The edit or the asking again that ended this step, if one did. */
function replacementsOf(record: StepRecord): Replacement[] {
  const { step, blobs } = record;
  if (!step.replaced_by) return [];
  const steps = { from_step: step.step_id, to_step: step.replaced_by };
  const [again] = eventsOf(record, 'call_asked_again');
  if (again) return [{ kind: 'ask_again', ...actOf(again, blobs), ...steps }];
  return eventsOf(record, 'approval_vote')
    .filter(({ payload }) => payload.kind === 'edit')
    .map((vote) => ({
      kind: 'edit',
      right: shownRight(vote.payload.right),
      signed_with: vote.payload.passkey && fingerprintOf(vote.payload.passkey.enrolment),
      ...actOf(vote, blobs),
      ...steps,
      changes: blobs.get(step.changes_digest),
    }));
}

/** Tells one call from its record. `earlier` are the steps that it replaced, first one first. */
export function accountOf(run: RunState, config: Config, record: StepRecord, earlier: StepRecord[]): Account {
  const { step, blobs } = record;
  const [called] = eventsOf(record, 'tool_call');
  if (!called) throw new Error(`step ${step.step_id} has no tool_call event`);
  const { goal, on_behalf_of } = blobs.get<BriefBlob>(run.brief_digest) ?? {};
  const { reason, evidence } = blobs.get<NoteBlob>(step.note_digest) ?? {};
  const [dispatched = called] = eventsOf(record, 'call_dispatched');
  const [ended] = eventsOf(record, 'call_expired', 'call_cancelled');
  const [resolved] = eventsOf(record, 'call_resolved');
  const [checked] = eventsOf(record, 'spot_check_reviewed');
  const [lifted] = eventsOf(record, 'rejection_lifted');
  const { key_id, action_hash } = step;
  return {
    ...pick(run, ['run_id', 'agent', 'context', 'environment']),
    ...pick(step, ['step_id', 'tool', 'risk_level', 'executor', 'status']),
    verdict: verdictOf(step),
    request: {
      at: called.ts,
      actor: called.actor,
      key_id,
      action_hash,
      params: blobs.get<JsonObject>(step.params_digest),
      goal,
      on_behalf_of,
      reason,
      evidence,
    },
    policy: rulingOf(called.payload, run.context, config, blobs),
    approval: askingOf(record, called.payload.facts.target_digest),
    replacements: [...earlier, record].flatMap(replacementsOf),
    held_at: eventsOf(record, 'call_held').map(({ ts }) => ts),
    recheck: recheckOf(record),
    sent: step.dispatch && { at: dispatched.ts, operation_id: step.dispatch.operation_id },
    answers: answersOf(record),
    ending: ended && {
      at: ended.ts,
      code: ended.payload.code,
      reason: blobs.get<string>(ended.payload.reason_digest),
    },
    resolution: resolved && { ...actOf(resolved, blobs), outcome: resolved.payload.outcome },
    spot_check: checked && { ...actOf(checked, blobs), verdict: checked.payload.verdict },
    rejection_lifted: lifted && actOf(lifted, blobs),
  };
}

function askingOf(record: StepRecord, targetDigest: CallStep['target_digest']): Asking | undefined {
  const { step, blobs } = record;
  if (!step.approval) return undefined;
  const { approval_id, requested_at, expires_at, approvers_required, groups, card_digest } = step.approval;
  return {
    approval_id,
    requested_at,
    expires_at,
    approvers_required,
    groups,
    card: blobs.get(card_digest),
    target: blobs.get(targetDigest),
    decisions: eventsOf(record, 'approval_vote').map((vote) => ({
      kind: vote.payload.kind,
      right: shownRight(vote.payload.right),
      ...actOf(vote, blobs),
    })),
  };
}

const RESULTS = { call_dispatched: 'passed', call_stale: 'stale', call_blocked: 'blocked' } as const;

function recheckOf(record: StepRecord): Recheck | undefined {
  const [event] = eventsOf(record, 'call_dispatched', 'call_stale', 'call_blocked');
  const facts = event?.payload.facts;
  if (!event || !facts) return undefined;
  const refusal = event.event_type === 'call_dispatched' ? undefined : event.payload;
  return {
    at: event.ts,
    result: RESULTS[event.event_type],
    config_version: facts.config_version,
    code: refusal?.code,
    reason: record.blobs.get<string>(refusal?.reason_digest),
    approvers: facts.approvers?.map(personThen) ?? [],
    read_target: facts.target_digest !== undefined,
  };
}

function answersOf(record: StepRecord): TargetAnswer[] {
  return eventsOf(record, 'call_outcome', 'late_answer', 'resend_answered', 'call_reconciled').map(
    ({ event_type, ts, payload }) => {
      const { status, code, http_status, result_cut } = payload;
      const result = record.blobs.text(payload.result_digest);
      return {
        at: ts,
        late: event_type !== 'call_outcome',
        status,
        code,
        http_status,
        result_cut,
        reason: record.blobs.get<string>(payload.reason_digest),
        result: result === undefined ? undefined : parseResult(result),
      };
    },
  );
}
