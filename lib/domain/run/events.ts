import type { JsonObject } from '@/lib/core/json';
import type {
  AutonomyLevel,
  CallCode,
  EffectVerdict,
  FlagKind,
  RecordType,
  Rating,
  RiskLevel,
  Role,
  RunStatus,
  Stop,
  ToolAction,
} from '@/lib/core/vocabulary';
import type { Tokens } from '@/lib/core/wire-records';
import type { GrantedAt, Lent, SignIn } from '@/lib/domain/access';
import type { ExecutorKind } from '@/lib/domain/executors/kinds';
import type { SentAs } from '@/lib/domain/models/sent-as';
import type { VoteSignature } from '@/lib/domain/passkeys/signed-vote';

/*
 * The events of a run's stream. They are a stored format: add to them, and never change a meaning.
 * A `*_digest` names a blob of the same run; `blobs.ts` has their shapes. Times are ISO 8601 in UTC.
 */

export type AfterRejection = 'replan' | 'terminate';

export interface StepRef {
  run_id: string;
  step_id: string;
}

/** The intent to send, with the lease of whoever sends. For an `agent` tool the lease's id is the claim's. */
export interface Dispatch {
  operation_id: string;
  lease_id: string;
  lease_until: string;
  /** The tool gives the gate some way to find out what came of it, should the answer be lost. */
  reconciles?: true;
}

/** What a verdict rested on besides the call, the run, the configuration and the event's time. */
export interface VerdictFacts {
  config_version: number;
  evaluator: number;
  /** The run's count of calls, as the rules saw it. */
  calls: number;
  /** Left out when it is `runs_alone`. */
  autonomy?: AutonomyLevel;
  autonomy_sorts?: string[];
  /** The run had read an untrusted result. */
  untrusted?: true;
  /** A `Findings` blob: the call's flags, and where its values came from. */
  flags_digest?: string;
  grant?: GrantUse;
  /** An identical write whose outcome is unknown. */
  twin?: StepRef;
  /** In a fork: the shared step that made this same write. */
  shared_write?: string;
  stop?: Stop;
  /** The parameter that a symbolic link led out of its `path_under`. */
  escape?: (string | number)[];
  /** The agent's requests and questions that waited, if they were too many for another. */
  waiting?: number;
  /** A string blob: the name of the lock that the call needs. And the operation that held it. */
  resource_digest?: string;
  lock_holder?: StepRef;
  /** What the other runs that share this one's quotas had used. */
  family?: QuotaUse;
  /** The owner of the key that proposed the call. */
  key_owner?: string;
  /** At a recheck: those who approved and are still members, with their authority at that moment. */
  approvers?: PersonRef[];
  /** The random number that chose whether to spot-check. */
  draw?: number;
  /** A `Parsed` blob: what the call's shell or SQL would do. */
  parsed_digest?: string;
  /** A `TargetState` blob. */
  target_digest?: string;
  /** For a rollback, a `TargetState` blob: the target of the operation that it undoes. */
  undone_target_digest?: string;
  /** For a tool that is observed, a `Sample` blob, and the time between samples. */
  sample_digest?: string;
  sample_every_ms?: number;
  /** A `VerdictBlob`, which holds the limits' totals. Left out when nothing but the risk level spoke. */
  verdict_digest?: string;
}

/** A grant that covers a call. `by` is its giver's address, and `use` counts from 1. */
export interface GrantUse {
  grant_id: string;
  by: string;
  use: number;
}

export interface QuotaUse {
  calls: number;
  tokens: number;
  turns: number;
  cost?: number;
}

/** Who acted, with the authority that they had then. */
export interface PersonRef {
  user_id: string;
  email: string;
  roles: Role[];
  groups: string[];
  granted_at?: GrantedAt;
  signed_in?: SignIn;
  stands_in_for?: Lent[];
  passkeys?: string[];
}

/** How a voter came to have a say, besides being in one of the policy's `groups`. */
export interface Right {
  stand_in_for?: Pick<PersonRef, 'user_id' | 'email'>;
  /** The group that an escalation let in. */
  escalated_to?: string;
}

export interface Escalation {
  at: string;
  groups: string[];
}

export interface Ending {
  code: CallCode;
  /** A string blob. */
  reason_digest?: string;
  facts?: VerdictFacts;
}

export interface Answer {
  status: 'succeeded' | 'failed' | 'unknown' | 'stale';
  result_digest?: string;
  result_cut?: true;
  http_status?: number;
  code?: CallCode;
  reason_digest?: string;
}

/** What makes a run the rollback of an operation. */
export interface RollbackOf extends StepRef {
  operation_id: string;
  /** The actor who asked for it, and a string blob that says why. */
  by: string;
  reason_digest: string;
  key_owner?: string;
  /** An `UndoneBlob`. */
  undone_digest: string;
}

export interface RunPayloads {
  run_started: {
    context: string;
    agent: string;
    environment: string;
    key_id: string;
    implicit?: true;
    /** It holds a coding agent's conversation, and so closes when that has been idle for long. */
    conversation?: true;
    parent_run_id?: string;
    /** The run whose quotas it shares: its furthest ancestor. */
    root_run_id?: string;
    /** On a run that continues its parent: the calls of the runs before it, which rules count as its own. */
    earlier_calls?: number;
    /** It goes on from a run that had read an untrusted result. */
    untrusted?: true;
    /** When its `duration_seconds` is used up. */
    ends_by?: string;
    /** The configuration in force when it started. */
    config_version?: number;
    /** `step_id` is the first step that it does not share, and `seq` and `hash` are that step's first event. */
    forked_from?: StepRef & { seq: number; hash: string };
    rollback_of?: RollbackOf;
    /** A string blob: the secret in its agent's step ids, which a run shares with its forks. */
    step_salt_digest?: string;
    /** A `BriefBlob`. */
    brief_digest?: string;
  };
  run_finished: { status: Exclude<RunStatus, 'running'>; output_digest?: string; key_held_until?: string };
  /** An implicit run has grown large, and its key's new calls go to the next. */
  run_rolled_over: { continued_in: string };
  /** A `BriefBlob`, whose goal is what the user typed. A conversation's first is the run's own. */
  prompt_given: { brief_digest: string };
  /** The client is about to send this use of a tool over MCP, where it names no conversation. */
  call_announced: { use_id: string; note_digest: string };
  /** On a root run, before a descendant starts. */
  child_started: { run_id: string };
  /** The first call in a minute that was turned away, unrecorded, for its key's rate. */
  rate_limited: { key_id: string; calls_per_minute: number };
  key_released: { person?: PersonRef };
  run_rated: { verdict: Rating; reason_digest?: string; person: PersonRef };
  /** A person puts the model's step `turn` to a provider again. `change_digest` is what they changed. */
  turn_asked_again: {
    ask_id: string;
    turn: string;
    model: string;
    change_digest: string;
    person?: PersonRef;
  };
  /** `reply_digest` holds a `ModelAnswer`, under `reply`. */
  turn_answered_again: Tokens & {
    ask_id: string;
    turn: string;
    reply_digest: string;
    failed?: true;
    cost?: number;
    duration_ms: number;
  };
  incident_labelled: { cause: string; needed_more_evidence: boolean; person: PersonRef };

  /** A call and its verdict. An allowed call that is sent at once carries its `dispatch`. */
  tool_call: {
    tool: string;
    params_digest: string;
    /** The call was blocked, and its parameters or its note are kept as an excerpt. */
    content_cut?: true;
    /** A `NoteBlob`. */
    note_digest?: string;
    action_hash: string;
    key_id: string;
    risk_level: RiskLevel;
    /** These three are left out when the context has no such tool. */
    action?: ToolAction;
    executor?: ExecutorKind;
    registration_digest?: string;
    /** A blob that holds the target's version as it was read. */
    target_version?: string;
    policy_decision: 'allow' | 'require_approval' | 'deny' | 'repeat_rejection';
    code?: CallCode;
    reason_digest?: string;
    approval_id?: string;
    /** The step whose edit this is, or whose rejection this repeats. */
    replaces?: string;
    repeats?: string;
    /** On a replacement: the step that the agent first sent. */
    origin?: { step_id: string; params_digest: string };
    /** Outsiders write what its tool returns. */
    untrusted?: true;
    /** Of a parsed call: what it does besides reading, for autonomy. */
    sorts?: string[];
    /** It came over MCP. */
    merges?: true;
    spot_check?: true;
    /** The context had the tool only by an exemption, which lasts until then. */
    exempt_until?: string;
    /** The approvers that it would have needed, had the context not been in record mode. */
    would_require?: number;
    /** Until when an allowed call may wait for its claim. */
    valid_until?: string;
    dispatch?: Dispatch;
    facts: VerdictFacts;
  };

  approval_requested: {
    approval_id: string;
    approvers_required: number;
    groups: string[];
    excluded_user_id?: string;
    /** The escalations to come, in order, and the groups that the request which it replaces had reached. */
    escalate?: Escalation[];
    escalated?: string[];
    expires_at: string;
    valid_ms: number;
    on_reject: AfterRejection;
    /** Each approval must be signed. */
    passkey?: true;
    flagged?: FlagKind[];
    /** The conversation's latest prompt, if that is not the run's goal. */
    brief_digest?: string;
    /** A `CardBlob`. */
    card_digest: string;
  };
  approval_escalated: { approval_id: string; groups: string[] };
  approval_vote: {
    approval_id: string;
    kind: 'approve' | 'reject' | 'edit';
    action_hash: string;
    passkey?: VoteSignature;
    person: PersonRef;
    right?: Right;
    reason_digest?: string;
  };
  /** `reason_digest` is the person's text. `mentions` are user ids. */
  comment_added: { person: PersonRef; reason_digest: string; mentions?: string[] };
  looking_changed: { person: PersonRef; looking: boolean };
  /** An approver's question to the agent, which leaves the request open. */
  agent_asked: { question_id: string; person: PersonRef; reason_digest: string };
  /** With `turned_back`, a coding agent's use of the tool was denied so that its model could answer. */
  agent_got_question: { question_id: string; turned_back?: true };
  /** `reply_digest` is a string blob. */
  agent_replied: { question_id: string; reply_digest: string };
  /** A coding agent has made the call that was turned back again, under this id. */
  call_resumed: { use_id: string };
  /** With `facts`, a grant freed it, and nobody voted. */
  approval_granted: { approval_id: string; valid_until: string; spot_check?: true; facts?: VerdictFacts };
  /** `scope_digest` is a `Scope` blob. */
  grant_given: {
    grant_id: string;
    person: PersonRef;
    until: string;
    this_run?: true;
    scope_digest: string;
    facts: VerdictFacts;
  };
  grant_revoked: { grant_id: string; person?: PersonRef };
  /** `changes_digest` is a `Change[]` blob. */
  call_edited: { approval_id: string; replaced_by: string; changes_digest: string };
  call_asked_again: { replaced_by: string; person: PersonRef };
  call_rejected: Ending & { then: AfterRejection; batch_id?: string };
  call_expired: Ending;
  call_cancelled: Ending;
  /** The recheck before dispatch stopped the call. */
  call_blocked: Ending;
  call_stale: Ending;
  /** A stop switch or a resource's lock holds the call back. It stays permitted for as long as its permission lasts. */
  call_held: Ending;
  rejection_lifted: { person: PersonRef; reason_digest?: string };

  call_dispatched: Dispatch & { facts: VerdictFacts };
  /** What the sender needs kept before it commits, so that a lost commit can be settled and the write undone. */
  receipt_kept: { receipt_digest: string };
  /** The target has shown that it is still at work, so its sender waits longer. */
  lease_extended: { lease_until: string };
  call_outcome: Answer;
  /** An answer from a sender whose lease had gone. It is evidence, and changes no status. */
  late_answer: Answer & { contradicts?: true };
  call_resolved: { outcome: 'applied' | 'not_applied'; person: PersonRef; reason_digest: string };
  /** One try at finding out what came of an `unknown` write. With no `next_at`, the gate leaves it to a person. */
  reconcile_attempted: {
    lookup?: Answer;
    /** Against the version that the write was sent for. `target_digest` is the `TargetState` blob. */
    target?: 'unchanged' | 'changed' | 'unreadable';
    target_digest?: string;
    /** The intent to send it again under the same operation id, or why an idempotent write is not. */
    resend?: Pick<Dispatch, 'lease_id' | 'lease_until'>;
    withheld?: CallCode;
    next_at?: string;
  };
  /** Any answer to a resend that settles nothing. */
  resend_answered: Answer;
  call_reconciled: Answer & { status: 'succeeded' | 'failed'; by: 'lookup' | 'resend' };
  /** A `TargetState` blob: the version that the write left. */
  version_noted: { left_target_digest: string };
  observation_started: { until: string; every_ms: number };
  /** A `Sample` blob. */
  sample_taken: { sample_digest: string };
  /** `findings_digest` is a `Finding[]` blob. With `undo`, the gate is to propose the rollback. */
  observation_concluded: { verdict: EffectVerdict; findings_digest: string; undo?: true };
  task_closed: { person: PersonRef; reason_digest: string };
  rollback_proposed: { run_id: string; attempt: number };
  /** `moved_target_digest` is a `TargetState` blob: the target as someone else has left it. */
  rollback_refused: { reason_digest: string; moved_target_digest?: string };
  /** An MCP client was handed the outcome of a write or a held call, or the answer to a question. */
  /** `calls_at_delivery` is the run's count of calls then. */
  outcome_delivered: { calls_at_delivery?: number };
  spot_check_reviewed: { verdict: 'fine' | 'not_fine'; person: PersonRef; reason_digest?: string };

  /** `question_digest` is a `QuestionBlob`, and `answer_digest` a string blob. With `for_step`, that call's target asks. */
  question_asked: {
    question_digest: string;
    expires_at: string;
    merges?: true;
    for_step?: string;
    answerers?: { groups: string[]; excluded_user_id?: string };
  };
  question_answered: { answer_digest: string; person: PersonRef };
  question_closed: { status: 'expired' | 'cancelled' };

  /** The agent's own account of something that it did or read. A failure that ends the log may be recorded over. */
  step_recorded: Tokens & {
    /** A fork holds its source's calls and questions this way: `output_digest` is the answer that they gave. */
    type: RecordType | 'call' | 'question';
    name: string;
    input_digest?: string;
    output_digest?: string;
    failed?: true;
    /** In US dollars, by the prices of that moment. A model's turn without it has an unknown cost. */
    cost?: number;
    duration_ms?: number;
    /** On a turn that the proxy relayed. */
    sent_as?: SentAs;
    /** Copied from the run that this one forked from. It uses no quota. */
    inherited?: true;
  };
}

export type RunEventType = keyof RunPayloads;

/** An event as `decide` makes it and `fold` reads it. The log adds its place in the chain. */
export type RunEvent<Type extends RunEventType = RunEventType> = {
  [T in Type]: {
    event_type: T;
    step_id: string | null;
    ts: string;
    /** `agent:NAME`, `user:EMAIL`, `operator` or `gate`. */
    actor: string;
    payload: RunPayloads[T];
    /** Versions beyond the gate's own, such as an MCP server's. */
    env?: JsonObject;
    /** On a step's first event, while traces are sent: the span of the request that made it. */
    traceparent?: string;
  };
}[Type];
