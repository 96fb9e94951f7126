import { attemptDueAt } from '@/lib/domain/run/due';
import { RECONCILE } from '@/lib/domain/run/reconcile';
import type { CallStep, Operation, RunState } from '@/lib/domain/run/state';
import type { OperationItem } from './types';

export function operationItem(
  run: RunState,
  step: Operation,
  resource?: string,
  rollback_status?: CallStep['status'],
): OperationItem {
  const { step_id, tool, status, code, dispatched_at, settled_by, task, observation } = step;
  return {
    operation_id: step.dispatch.operation_id,
    run_id: run.run_id,
    step_id,
    tool,
    agent: run.agent,
    environment: run.environment,
    status,
    code,
    dispatched_at,
    settled_by,
    task,
    resource,
    approval_id: step.approval?.approval_id,
    holds_lock: step.resource_digest !== undefined && (status === 'executing' || status === 'unknown'),
    attempts: step.reconciliation?.attempts ?? 0,
    looked_enough: (step.reconciliation?.attempts ?? 0) >= RECONCILE.attemptsAsked || undefined,
    next_attempt_at: attemptDueAt(step),
    observation: observation?.until ? { until: observation.until, verdict: observation.verdict } : undefined,
    rollback_run_id: step.rollback?.run_id,
    rollback_status,
    undoes: run.rollback_of?.operation_id,
  };
}

/** Whether the log shows that a dispatched call had the approvals that policy asked for, in time. */
export function wasAuthorised({
  approval,
  would_require,
  dispatched_at = '',
  valid_until,
}: CallStep): boolean {
  if (!approval) return would_require === undefined;
  const approvers = new Set(
    approval.votes.filter(({ kind }) => kind === 'approve').map(({ user_id }) => user_id),
  );
  const inTime = valid_until !== undefined && dispatched_at < valid_until;
  return approval.status === 'approved' && approvers.size >= approval.approvers_required && inTime;
}
