import type { Call } from '@/lib/core/wire';
import type { RunEvent } from '@/lib/domain/run/events';
import type { PlannedCall, VoteKind } from './plan-calls';

/** A request as the target saw it. */
export interface Write {
  key: string;
  amount: number;
  operationId: string;
  effect: boolean;
  atMs: number;
}

/** An answer that an agent got. */
export type Told = { key: string; claimId?: string } & Pick<
  Call,
  'step_id' | 'status' | 'approval_id' | 'operation_id' | 'result'
>;

/** A vote as its approver saw it. One that was sent may count, and one that was acknowledged must. */
export interface Vote {
  key: string;
  approvalId: string;
  by: string;
  kind: VoteKind;
  /** What they were content to see run. */
  amount?: number;
  sentAtMs: number;
  acknowledged: boolean;
}

/** What the clients keep, each as it happens. */
export interface Journal {
  told: Told[];
  votes: Vote[];
  /** Answers that no fault excuses, and nodes that died by themselves. */
  surprises: string[];
}

/** What the gate says once all is over. */
export interface GateRecord {
  /** By run. */
  events: Map<string, RunEvent[]>;
  /** The operations that are listed for people as unknown, and whether the gate is still looking into each. */
  unknown: Map<string, { reconciling: boolean }>;
  /** From `verify`. */
  faults: string[];
}

export interface Evidence extends Journal, GateRecord {
  calls: PlannedCall[];
  writes: Write[];
}
