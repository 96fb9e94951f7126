import type { Json, JsonObject } from '@/lib/core/json';
import type { CallCode, EffectVerdict } from '@/lib/core/vocabulary';
import type { NoRollback } from '@/lib/domain/effects/preview';
import type { RunPayloads, StepRef } from '@/lib/domain/run/events';
import type { Point } from '@/lib/domain/run/observe/figures';
import type { Finding } from '@/lib/domain/run/observe/types';
import type { CallStep } from '@/lib/domain/run/state';
import type { TargetChange } from '@/lib/views/review/target-change';
import type { Sentence } from '@/lib/views/runs/sentences';

export const STANDINGS = ['unknown', 'task', 'observing'] as const;

/** One entry of the ledger. */
export interface OperationItem extends StepRef {
  operation_id: string;
  tool: string;
  agent: string;
  environment: string;
  status: CallStep['status'];
  code?: CallCode;
  dispatched_at?: string;
  approval_id?: string;
  resource?: string;
  /** What it did, on one line. Only a list has it. */
  summary?: string;
  holds_lock: boolean;
  /** The gate's attempts at settling an unknown outcome. With no `next_attempt_at`, it waits for a person. */
  attempts: number;
  /** No person may ask for another attempt. */
  looked_enough?: true;
  next_attempt_at?: string;
  settled_by?: CallStep['settled_by'];
  observation?: { until: string; verdict?: EffectVerdict };
  task?: CallStep['task'];
  rollback_run_id?: string;
  /** Of the latest rollback's call. */
  rollback_status?: CallStep['status'];
  /** The operation that this one rolls back. */
  undoes?: string;
}

export interface ObservedRead {
  name: string;
  label: string;
  before: Point[];
  after: Point[];
  /** Why the latest sample with no value had none. */
  error?: string;
}

export interface ObservedEffect {
  from: string;
  until: string;
  verdict?: EffectVerdict;
  findings: Finding[];
  reads: ObservedRead[];
}

/** One thing that happened to an operation, with its evidence. */
export interface OperationEntry {
  seq: number;
  at: string;
  sentence: Sentence;
  reason?: string;
  attempt?: Pick<RunPayloads['reconcile_attempted'], 'target' | 'withheld'> & {
    lookup?: { http_status?: number };
  };
}

export interface OperationDetail extends OperationItem {
  params?: JsonObject;
  result?: Json;
  in_flight_until: string;
  history: OperationEntry[];
  /** While the outcome is unknown: the target now, against the state that the write was sent for. */
  target_since?: TargetChange;
  /** The calls that wait for its lock. */
  waiting: (StepRef & { tool: string })[];
  effect?: ObservedEffect;
  /** Present if the tool has a rollback. Without `tool`, only a person can carry it out. If `conditional`, it stops at a changed target. */
  rollback?: { method: string; cost?: string; tool?: string; conditional: boolean; version_unknown?: true };
  /** Why the gate could not draw up the inverse of this write. Where it could, `rollback.method` is empty. */
  no_rollback?: NoRollback;
  rollback_call?: {
    status: CallStep['status'];
    code?: CallCode;
    approval_id?: string;
    operation_id?: string;
  };
  /** Someone else's change, which stopped a rollback. */
  moved?: TargetChange;
}
