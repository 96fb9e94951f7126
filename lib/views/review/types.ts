import type { ErrorCode, GateError } from '@/lib/core/errors';
import type { ApprovalStatus, CallCode, FlagKind, RiskLevel } from '@/lib/core/vocabulary';
import type { Approval } from '@/lib/core/wire';
import type { Origin } from '@/lib/domain/flags/types';
import type { Signing } from '@/lib/domain/passkeys/relying-party';
import type { Ground, LimitUse } from '@/lib/domain/policy/types';
import type { CardBlob } from '@/lib/domain/run/blobs';
import type { AfterRejection, GrantUse, StepRef } from '@/lib/domain/run/events';
import type { Barred } from '@/lib/domain/run/right';
import type { StepState } from '@/lib/domain/run/state';
import type { AutonomyChange } from './autonomy';
import type { BatchTable } from './batch-table';
import type { CardDiscussion } from './discussion';
import type { ShownFlag } from './flags';
import type { LineDiff } from './line-diff';
import type { ParamRow } from './param-rows';
import type { Standing } from './standing';
import type { TargetChange } from './target-change';
import type { TextEdit } from './text-edits';

export const INBOX_TABS = ['mine', 'all', 'decided'] as const;
export type InboxTab = (typeof INBOX_TABS)[number];

export type InboxRow = Pick<
  Approval,
  | 'approval_id'
  | 'status'
  | 'call_status'
  | 'tool'
  | 'agent'
  | 'context'
  | 'environment'
  | 'risk_level'
  | 'approvers_required'
  | 'expires_at'
  | 'closed_at'
> & {
  /** Left out when the call is too large to be read for a list. */
  summary?: string;
  flagged?: FlagKind[];
  approvals: number;
};

/** Requests are alike when one agent makes them of one tool, in one context. */
export interface Likeness {
  tool: string;
  agent: string;
  context: string;
}

export interface Need {
  id: string;
  title: string;
  line?: string;
  since: string;
}

/** What waits for a person, of one kind other than requests. */
export interface Needs {
  kind: 'unknown' | 'question' | 'task' | 'change' | 'spot_check';
  count: number;
  first: Need[];
}

export interface InboxOverview {
  mine: number;
  all: number;
  needs: Needs[];
  groups: (Likeness & { count: number })[];
  choices: Record<'tool' | 'agent' | 'environment', string[]>;
}

/** An earlier call that bears on this one. */
export interface Precedent {
  kind: 'ran' | 'same_reference' | 'overridden' | 'rejected' | 'waiting';
  status: Approval['call_status'];
  at: string;
  /** Left out when the reader may not see the run. */
  run_id?: string;
  approval_id?: string;
  by?: string;
  reason?: string;
  /** For `overridden`, what the person changed. */
  changes?: string;
}

/** The part of a card that can change while it is open. */
export interface Progress {
  status: ApprovalStatus;
  call_status: Approval['call_status'];
  code?: CallCode;
  reason?: string;
  votes: Approval['decisions'];
  closed_at?: string;
  /** The grant that freed it, and until when the one lasts that was given with its approval. */
  grant?: GrantUse;
  gave_until?: string;
  /** Set once a write has been sent. */
  operation_id?: string;
  /** For a call that went stale: what the recheck found changed. */
  moved?: TargetChange;
  /** The request that an edit opened in this one's place. */
  replacement_id?: string;
  /** So the call cannot be asked again. */
  run_ended?: true;
  barred?: Barred;
  discussion: CardDiscussion;
  /** While a request that needs signatures is open. */
  signing?: Signing;
  signed_by: string[];
  precedents: Precedent[];
  /** While the request is open, if its agent does not run this tool alone. */
  autonomy?: AutonomyChange;
}

/** Why approving an open request would not make it run. */
export interface Obstacle {
  code: CallCode;
  reason: string;
  /** Asking again may get past it. */
  renewable: boolean;
  moved?: TargetChange;
}

/** What the registration promises the card, and could not be worked out for this call. */
export type Gap = 'affected_count' | 'before';

export interface CardRow extends ParamRow {
  standing?: Standing;
  min?: number;
  max?: number;
  /** The value replaces the target's text, and is shown there, against that text. */
  replaces_target?: true;
}

export interface CardTarget {
  state: 'present' | 'absent';
  read_at: string;
  summary: string[];
  /** JSON text. */
  current: string;
  replaced: { name: string; created: boolean; diff: LineDiff }[];
}

export interface SimilarCall {
  approval_id: string;
  status: ApprovalStatus;
  call_status: Approval['call_status'];
  closed_at: string;
  identical: boolean;
  differences: string;
  reason?: string;
}

export interface History {
  days: number;
  counts: Record<'approved' | 'edited' | 'rejected' | 'expired', number>;
  /** Set when the period holds more requests than were counted: only this many of the latest were. */
  latest?: number;
  similar: SimilarCall[];
}

export interface Card extends Likeness {
  approval_id: string;
  run_id: string;
  step_id: string;
  action_hash: string;
  environment: string;
  risk_level: RiskLevel;
  approvers_required: number;
  groups: string[];
  requested_at: string;
  expires_at: string;
  on_reject: AfterRejection;
  /** What the reader signs to approve it, if that needs a passkey. */
  challenge?: string;
  executed_by_agent: boolean;
  /** The call has sensitive fields that this reader may not see. */
  masked: boolean;
  may_audit: boolean;
  /** On a rollback, which no agent asked for. */
  undoes?: { operation_id: string; by: string; reason?: string; conditional: boolean };
  registration: Omit<CardBlob, 'before' | 'suggested' | 'target_summary'>;
  gaps: Gap[];
  grounds: Ground[];
  /** It takes the place of another request, and needs at least as many approvers. */
  is_replacement: boolean;
  limits: LimitUse[];
  /** JSON text, which reaches the browser with every key. */
  params: string;
  schema: string;
  baseline?: { source: 'revision' | 'suggested' | 'most_like'; approval_id?: string };
  /** Without those that `edits`, or the code in `registration.parsed`, show whole. */
  rows: CardRow[];
  edits: TextEdit[];
  flags: ShownFlag[];
  /** Where each value came from, by its parameter's name. */
  origins: (Omit<Origin, 'path'> & { name: string })[];
  target?: CardTarget;
  history: History;
  /** Nobody has registered its tool, and the reader may. */
  may_register: boolean;
  /** The agent's own account. */
  account: {
    goal?: string;
    /** What its user last told it, if that is not the goal. */
    prompt?: string;
    on_behalf_of?: string;
    reason?: string;
    cwd?: string;
    host?: string;
    suggested: ParamRow[];
    evidence: { step_id: string; tool?: string; status: StepState['status'] }[];
  };
}

export interface BatchMember extends Pick<CardBlob, 'parsed' | 'preview'> {
  approval_id: string;
  action_hash: string;
  risk_level: RiskLevel;
  expires_at: string;
  approvers_required: number;
  approvals: number;
  side_effects: string[];
  target_summary: string[];
  affected_count?: number;
  /** Why it deserves a look of its own. Such a member starts unselected. */
  cautions: (Precedent['kind'] | 'warned' | 'flagged' | 'overwrites' | Gap)[];
  flags: ShownFlag[];
  step: StepRef;
}

/** The part of a batch's row that can change while it is open. */
export interface MemberStanding {
  call_status: Approval['call_status'];
  code?: CallCode;
  approvals: number;
  /** The reader's own. */
  vote?: Approval['decisions'][number]['kind'];
  precedents: Precedent['kind'][];
}

export interface Batch extends Likeness, BatchTable {
  members: BatchMember[];
  /** Like requests that are not here: beyond one batch's size, or too large for a table. */
  left_out: number;
  registration?: Pick<CardBlob, 'reversible' | 'impact_scope' | 'rollback'>;
  on_reject: AfterRejection;
}

export type BatchResult = { approval_id: string } & (
  | { recorded: true; call_status: Approval['call_status']; code?: CallCode }
  | { recorded: false; error: ErrorCode; message: string; details: GateError['details'] }
);
