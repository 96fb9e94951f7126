import type { JsonObject } from '@/lib/core/json';
import type { CallCode, RiskLevel } from '@/lib/core/vocabulary';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { RunEvent } from '@/lib/domain/run/events';
import type { RunState, StepState, Vote } from '@/lib/domain/run/state';

export interface TimelineHead {
  run: Omit<RunState, 'open' | 'rejected'>;
  brief: BriefBlob;
  open_steps: number;
  /** Under today's configuration. */
  calls_quota?: number;
  versions: { gate: string; config?: number; servers: JsonObject };
  /** The hash of the latest event. */
  head_hash: string;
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

export interface StepRow {
  step_id: string;
  seq: number;
  last_seq: number;
  kind: StepState['kind'];
  status: StepState['status'];
  at: string;
  /** The tool's name, or the question. */
  title: string;
  /** The parameters in brief, or the answer. */
  summary: string;
  risk?: RiskLevel;
  code?: CallCode;
  /** From its start to its end, less its wait for people. */
  took_ms?: number;
  wait?: Wait;
  run_by_agent?: boolean;
  links: { relation: 'replaces' | 'replaced_by' | 'repeats'; step_id: string }[];
  /** A long time since the step before, which the timeline draws as one line. */
  gap?: { ms: number; for_people: boolean };
}

export type LoggedEvent = RunEvent & { seq: number; hash: string };

/** A stretch of a run's steps or events. */
export interface Stretch<Item> {
  items: Item[];
  /** How many come before the first item, and how many the run has. */
  skipped: number;
  total: number;
}

/** A blob's JSON text. One too large to send unasked has only its size, and one that was erased is absent. */
export type Originals = Record<string, { bytes: number; text?: string }>;

export interface StepDetail {
  step: StepState;
  events: LoggedEvent[];
  originals: Originals;
  may_lift: boolean;
  may_resolve: boolean;
}
