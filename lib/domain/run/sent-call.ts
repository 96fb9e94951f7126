import type { Outcome } from '@/lib/core/outcome';
import type { PolicyCall, TargetState } from '@/lib/domain/policy/types';
import { Draft } from './draft';
import type { Answer } from './events';
import type { CallStep } from './state';

/** A step's call, as policy saw it. */
export function callOf(draft: Draft, step: CallStep): PolicyCall {
  const { context, run_id, agent } = draft.run;
  return {
    context,
    tool: step.tool,
    params: draft.params(step),
    run: { run_id, agent, calls: step.calls_before },
  };
}

/** The state of the target that an operation was sent for. */
export function sentFor(draft: Draft, step: CallStep) {
  const digest = step.sent_target_digest ?? step.target_digest;
  const target = digest ? draft.blob<TargetState>(digest) : undefined;
  return target?.state === 'unreadable' ? undefined : target;
}

export function answerOf(draft: Draft, outcome: Outcome): Answer {
  return {
    status: outcome.status,
    result_digest: outcome.resultJson === undefined ? undefined : draft.storeText(outcome.resultJson),
    result_cut: outcome.cut || undefined,
    http_status: outcome.httpStatus,
    code: outcome.code,
    reason_digest: draft.storeReason(outcome.reason),
  };
}
