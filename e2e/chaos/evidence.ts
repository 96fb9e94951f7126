import type { Call } from '@/lib/core/wire';
import type { RunEvent } from '@/lib/domain/run/events';
import type { PlannedCall, VoteKind } from './plan-calls';

/** A request as the target saw it, or a write that a database holds. */
export interface Write {
  key: string;
  amount: number;
  /** A database is not told it. */
  operationId?: string;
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
  /** It asked for a grant. */
  grants?: true;
  /** When the revocation of that grant was acknowledged. */
  revokedAtMs?: number;
  /** When the last try was sent that was refused as not theirs to decide. */
  refusedAtMs?: number;
}

/** What the clients keep, each as it happens. */
export interface Journal {
  told: Told[];
  votes: Vote[];
  /** The runs that their agent has asked to end, and whether each was first put under a legal hold. */
  finished: Map<string, { held: boolean; sentAtMs: number }>;
  /** The keys that were asked for again after a removal. */
  repeats: string[];
  /** The runs that retention was given time to remove, and did not. */
  overdue: string[];
  /** Answers that no fault excuses, and nodes that died by themselves. */
  surprises: string[];
}

export type Copied = RunEvent & { hash: string };

export interface Removal {
  run: string;
  type: 'content_removed' | 'runs_removed';
  atMs: number;
}

/** What the gate says. */
export interface GateRecord {
  /** By run, as the feed gave them. */
  events: Map<string, Copied[]>;
  removals: Removal[];
  feedFaults: string[];
  /** The hashes of the events of each run that the store has once all is over. */
  stored: Map<string, string[]>;
  /** The operations that are listed for people as unknown, and whether the gate is still looking into each. */
  unknown: Map<string, { reconciling: boolean }>;
  /** From `verify`. */
  faults: string[];
}

export interface Evidence extends Journal, GateRecord {
  calls: PlannedCall[];
  writes: Write[];
  escalateMs: number;
}
