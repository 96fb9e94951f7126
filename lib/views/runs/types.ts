import type { JsonObject } from '@/lib/core/json';
import type { CallCode, RiskLevel, RunStatus } from '@/lib/core/vocabulary';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { RunEvent } from '@/lib/domain/run/events';
import type { RecordStep, RunState, StepState, Vote } from '@/lib/domain/run/state';

export interface QuotaMeter {
  name: 'calls' | 'tokens' | 'turns' | 'cost';
  used: number;
  /** What the runs that share the quota have used besides. */
  shared: number;
  /** Under today's configuration. */
  quota?: number;
}

export const RELATIVES_SHOWN = 8;

export interface Relative {
  relation: 'parent' | 'child';
  run_id: string;
  agent: string;
  status: RunStatus;
}

export interface LegalHold {
  /** The run that it was placed on. */
  run_id: string;
  reason: string;
  actor: string;
  placed_at: string;
}

export interface TimelineHead {
  run: Omit<RunState, 'open' | 'rejected'>;
  brief: BriefBlob;
  open_steps: number;
  quotas: QuotaMeter[];
  /** Those that this person may see. */
  relatives: Relative[];
  /** The run may hold sensitive fields that this person is not shown. */
  masked: boolean;
  versions: { gate: string; config?: number; servers: JsonObject };
  /** The hash of the latest event. */
  head_hash: string;
  may_export: boolean;
  may_end: boolean;
  may_ask_again: boolean;
  may_rate: boolean;
  may_test: boolean;
  may_hold: boolean;
  rating_note?: string;
  /** Only auditors and admins are told of it. */
  legal_hold?: LegalHold;
  /** Retention has taken its content. */
  emptied: boolean;
  held?: { until: string; may_release: boolean };
}

/** A time in which a step waited for people. */
export interface Wait {
  since: string;
  /** Absent while it lasts. */
  ms?: number;
  people: { kind: Vote['kind'] | 'answer'; email: string }[];
  approval?: { approval_id: string; given: number; required: number };
}

/** What the page holds of every step: enough to lay out, group and search the run. Times are in epoch milliseconds. */
export interface Mark {
  step_id: string;
  seq: number;
  last_seq: number;
  kind: StepState['kind'];
  /** The tool's name, or the record's. A question has none. */
  name: string;
  status: StepState['status'];
  at: number;
  /** Absent while the step is open. */
  until?: number;
  /** How long it waited for people, once that is over. */
  waited_ms?: number;
  /** People took part in it, or it passed by an exception. Such a step is never folded into a group. */
  notable?: true;
}

/** The marks of a run's steps, in the order that they began, as of event `seq` or later. */
export interface Outline {
  seq: number;
  marks: Mark[];
}

/** The rest of a step's row, which is read only for the steps in view. */
export interface StepRow {
  seq: number;
  /** The question. */
  title?: string;
  /** The parameters in brief, or the answer. */
  summary: string;
  risk?: RiskLevel;
  code?: CallCode;
  wait?: Wait;
  record?: Pick<RecordStep, 'type' | 'input_tokens' | 'output_tokens'>;
  run_by_agent?: boolean;
  exempt_until?: string;
  would_require?: number;
  links: { relation: 'replaces' | 'replaced_by' | 'repeats'; step_id: string }[];
}

export type LoggedEvent = RunEvent & { seq: number; hash: string };

/** A blob's JSON text. One that is altered, or too large to send unasked, has only its size, and one that was erased is absent. */
export type Originals = Record<string, { bytes: number; text?: string; altered?: true }>;

export interface StepDetail {
  step: StepState;
  events: LoggedEvent[];
  originals: Originals;
  may_lift: boolean;
  /** A person rejected or edited it, and this one may save its run as a test. */
  may_test: boolean;
  may_resolve: boolean;
  may_audit: boolean;
  may_erase: boolean;
}
