import type {
  ApprovalStatus,
  CallCode,
  CallStatus,
  EffectVerdict,
  FlagKind,
  Rating,
  RiskLevel,
  RunStatus,
  ToolAction,
} from '@/lib/core/vocabulary';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { ExecutorKind } from '@/lib/domain/executors/kinds';
import type {
  AfterRejection,
  Dispatch,
  Escalation,
  GrantUse,
  Right,
  RollbackOf,
  RunPayloads,
  StepRef,
} from './events';

/** A run's counters. Its size does not follow the number of finished steps. */
export interface RunState {
  run_id: string;
  context: string;
  agent: string;
  environment: string;
  key_id: string;
  status: RunStatus;
  implicit?: true;
  conversation?: true;
  /** A conversation's latest prompts, and its latest uses of the gate's MCP tools. The newest is last. */
  prompts?: RunPayloads['prompt_given'][];
  announced?: RunPayloads['call_announced'][];
  /** Its latest calls that were turned back for a question, each with the use that took it up again. */
  turned_back?: { step_id: string; use_id?: string }[];
  /** It has been sent a call whose result outsiders write. */
  untrusted?: true;
  /** On an implicit run that has rolled over: the one that takes its key's new calls. */
  continued_in?: string;
  earlier_calls?: number;
  parent_run_id?: string;
  root_run_id?: string;
  /** On a root run: how many descend from it. */
  children?: number;
  ends_by?: string;
  config_version?: number;
  forked_from?: RunPayloads['run_started']['forked_from'];
  rollback_of?: RollbackOf;
  incident?: IncidentState;
  /** What a person last said of it. */
  rating?: { verdict: Rating; reason_digest?: string; by: string };
  /** The latest step that holds the agent's own state. */
  agent_state?: string;
  step_salt_digest?: string;
  brief_digest?: string;
  output_digest?: string;
  started_at: string;
  /** The time of the latest event. */
  active_at: string;
  ended_at?: string;
  key_held_until?: string;
  /** The number of the latest event. */
  seq: number;
  /** The number of the latest event at which a snapshot was due. */
  snapshot_seq?: number;
  steps: number;
  /** What the calls quota counts. */
  calls: number;
  /** Of the model calls that the agent has recorded: their tokens, and their number. */
  tokens?: number;
  turns?: number;
  /** The cost of those whose cost is known, in US dollars, and their number. */
  cost?: number;
  priced_turns?: number;
  /** Steps that are pending, approved, executing or unknown. */
  open: { step_id: string; deadline?: string; for_step?: string }[];
  /** Standing rejections: from `actionKey` to the step that a person rejected. */
  rejected: Record<string, string>;
  /** Questions from an MCP client whose answers it has not been handed: from the question's digest to its step. */
  uncollected?: Record<string, string>;
  /** The write that was last held or dispatched. */
  last_write?: string;
}

/** The ids of the steps that make up a run's incident. `writes` leaves out replacements. */
export interface IncidentState {
  opened_at: string;
  alert: string;
  evidence: string[];
  diagnosis?: string;
  plan?: string;
  writes: string[];
  /** The agent put a question to people. */
  asked?: true;
  label?: { cause: string; needed_more_evidence: boolean; by: string; at: string };
}

export interface Reconciliation {
  attempts: number;
  resends: number;
  next_at?: string;
  /** The latest resend. */
  resend?: Pick<Dispatch, 'lease_id' | 'lease_until'> & { answered?: true };
}

export interface Observation {
  every_ms: number;
  sampled_at: string;
  before: { sample_digest: string }[];
  after: { sample_digest: string }[];
  /** These two are set once the call has succeeded. */
  from?: string;
  until?: string;
  verdict?: EffectVerdict;
  findings_digest?: string;
  concluded_at?: string;
}

export interface Vote {
  kind: 'approve' | 'reject' | 'edit';
  /** A passkey's fingerprint. */
  signed_with?: string;
  user_id: string;
  email: string;
  at: string;
  right?: Right;
  reason_digest?: string;
}

/** What a person did on a request, besides voting. */
interface Remark {
  user_id: string;
  email: string;
  at: string;
}

export interface Comment extends Remark {
  reason_digest: string;
  mentions?: string[];
}

export interface AgentQuestion extends Remark {
  question_id: string;
  reason_digest: string;
  delivered_at?: string;
  reply_digest?: string;
  replied_at?: string;
}

export interface Grant extends Pick<
  RunPayloads['grant_given'],
  'grant_id' | 'until' | 'this_run' | 'scope_digest'
> {
  user_id: string;
  by: string;
  at: string;
  config_version: number;
  revoked?: true;
}

export interface ApprovalState {
  approval_id: string;
  status: ApprovalStatus;
  approvers_required: number;
  /** Those of the policy, and those that it has been escalated to. With none, every approver may decide. */
  groups: string[];
  excluded_user_id?: string;
  escalate?: Escalation[];
  escalated?: string[];
  requested_at: string;
  expires_at: string;
  closed_at?: string;
  valid_ms: number;
  on_reject: AfterRejection;
  card_digest: string;
  passkey?: true;
  flagged?: FlagKind[];
  brief_digest?: string;
  votes: Vote[];
  comments?: Comment[];
  looking?: Remark[];
  questions?: AgentQuestion[];
}

interface StepBase {
  step_id: string;
  /** The numbers of the step's first and latest events. */
  seq: number;
  last_seq: number;
  created_at: string;
  ended_at?: string;
}

/** What a call holds whatever its status: what was proposed, what it was judged on, and who was asked. */
interface Proposal extends StepBase {
  kind: 'call';
  tool: string;
  params_digest: string;
  note_digest?: string;
  action_hash: string;
  key_id: string;
  key_owner?: string;
  risk_level: RiskLevel;
  action?: ToolAction;
  executor?: ExecutorKind;
  registration_digest?: string;
  config_version: number;
  /** The run’s count of calls when this one came, which is what its rules see again at the recheck. */
  calls_before: number;
  target_version?: string;
  target_digest?: string;
  resource_digest?: string;
  verdict_digest?: string;
  parsed_digest?: string;
  flags_digest?: string;
  sorts?: string[];
  untrusted?: true;
  /** The run had read an untrusted result when this call came. */
  after_untrusted?: true;
  /** The grant that let it run, and the one that was given with its approval. */
  grant?: GrantUse;
  gave?: Grant;
  exempt_until?: string;
  would_require?: number;
  /** On a replacement: the step that it replaced, and the step that the agent first sent. */
  replaces?: string;
  origin?: { step_id: string; params_digest: string };
  approval?: ApprovalState;
  observation?: Observation;
}

/** Why a call waits, was stopped, or has no good result. */
interface Explained {
  code?: CallCode;
  reason_digest?: string;
}

/** When an MCP client was handed the outcome, and the run's count of calls then. */
interface Delivered {
  delivered_at?: string;
  calls_at_delivery?: number;
}

interface Permitted extends Explained {
  valid_until?: string;
  /** While the call waits for the resource's lock: who had it. */
  lock_holder?: StepRef;
  spot_check?: 'open' | 'fine' | 'not_fine';
}

interface Sent extends Permitted {
  dispatch: Dispatch;
  dispatched_at: string;
  sent_target_digest?: string;
  receipt_digest?: string;
}

interface Answered extends Sent, Delivered {
  result_digest?: string;
  result_cut?: true;
  /** The lease’s holder has given its answer, in time or late. It gives one. */
  answered?: true;
  /** The status of an answer that came late. */
  late?: string;
  reconciliation?: Reconciliation;
  /** Who ended an unknown outcome. */
  settled_by?: 'lookup' | 'resend' | 'person';
  /** Something that a person has to look into: an effect that was not recovery, or a late answer that contradicts. */
  task?: 'open' | 'closed';
}

interface Stopped extends Permitted, Delivered {
  code: CallCode;
  /** The target as the recheck found it, and for a rollback the target of the operation that it undoes. */
  recheck_target_digest?: string;
  moved_target_digest?: string;
}

/** What each status adds. A step with `replaced_by` answers for that one. */
interface CallByStatus {
  pending: object;
  edited: { replaced_by: string; changes_digest: string };
  approved: Permitted & { valid_until: string };
  executing: Sent;
  succeeded: Answered & {
    /** The target as the write left it, and as a refused rollback found it. */
    left_target_digest?: string;
    moved_target_digest?: string;
    /** Harm was observed, and the gate has yet to propose the rollback. */
    undo?: true;
    rollback?: RunPayloads['rollback_proposed'];
  };
  failed: Answered;
  unknown: Answered;
  /** Stopped by the recheck, or refused by the target for its version. */
  stale: (Stopped | Answered) & { replaced_by?: string };
  blocked: Stopped & { content_cut?: true };
  rejected: Stopped & { content_cut?: true; repeats?: string; lifted?: true; batch_id?: string };
  expired: Stopped;
  cancelled: Stopped;
}

type FieldOf<Union> = Union extends unknown ? keyof Union : never;
/** A field of another status can be read, and is always absent. */
type Exactly<Own> = Own extends unknown
  ? Own & Partial<Record<Exclude<FieldOf<CallByStatus[keyof CallByStatus]>, keyof Own>, undefined>>
  : never;

export type CallStep<Status extends CallStatus | 'edited' = CallStatus | 'edited'> = {
  [S in Status]: Proposal & { status: S } & Exactly<CallByStatus[S]>;
}[Status];

export interface QuestionStep extends StepBase {
  kind: 'question';
  status: 'pending' | 'answered' | 'expired' | 'cancelled';
  question_digest: string;
  /** The call whose target asks it. The agent has no part in such a question. */
  for_step?: string;
  /** Without it, any approver may answer. */
  answerers?: RunPayloads['question_asked']['answerers'];
  expires_at: string;
  answer_digest?: string;
  answered_by?: string;
  delivered_at?: string;
}

export type RecordStep = StepBase &
  Omit<RunPayloads['step_recorded'], 'failed'> & { kind: 'record'; status: 'succeeded' | 'failed' };

export type StepState = CallStep | QuestionStep | RecordStep;

/** A run with some of its steps, or all of them. */
export interface RunView {
  run: RunState | undefined;
  /** `undefined` records that the run has no such step. An id that is absent was not looked up. */
  steps: Map<string, StepState | undefined>;
}

export const OPEN_STATUSES: readonly StepState['status'][] = ['pending', 'approved', 'executing', 'unknown'];

export function actionKey(tool: string, paramsDigest: string): string {
  return `${paramsDigest} ${tool}`;
}

export function isWrite(step: Pick<CallStep, 'action'>): boolean {
  return step.action !== 'read';
}

export function runStream(runId: string): string {
  return `run:${runId}`;
}

/** When the step changes by itself, if nothing else happens to it first. */
export function deadlineOf(step: StepState): string | undefined {
  if (step.kind === 'record') return undefined;
  if (step.kind === 'question') return step.status === 'pending' ? step.expires_at : undefined;
  if (step.status === 'pending') return step.approval?.escalate?.[0]?.at ?? step.approval?.expires_at;
  if (step.status === 'approved') return step.valid_until;
  return step.status === 'executing' ? step.dispatch.lease_until : undefined;
}

/** Permitted, and the gate's to send. */
export function awaitsDispatch(step: StepState): step is CallStep<'approved'> {
  return step.kind === 'call' && step.status === 'approved' && !runByAgent(step.executor);
}

export type HeldStep = CallStep & { approval: ApprovalState };

export function hasApproval(step: StepState | undefined): step is HeldStep {
  return step?.kind === 'call' && step.approval !== undefined;
}

/** The approver's question that waits for the agent's reply. */
export function openQuestionOf(step: StepState): AgentQuestion | undefined {
  const last =
    step.kind === 'call' && step.status === 'pending' ? step.approval?.questions?.at(-1) : undefined;
  return last?.reply_digest ? undefined : last;
}

/** The step that a coding agent's use of a tool stands for. */
export function stepOfUse({ turned_back }: RunState, useId: string): string {
  return turned_back?.find(({ use_id }) => use_id === useId)?.step_id ?? useId;
}

export type Operation = CallStep & { dispatch: Dispatch };

/** A write that was sent: an entry of the ledger. */
export function isOperation(step: StepState | undefined): step is Operation {
  return step?.kind === 'call' && step.dispatch !== undefined && isWrite(step);
}

/** Until then, a request for this operation may still reach its target. */
export function inFlightUntil({ dispatch, reconciliation }: Operation): string {
  const resent = reconciliation?.resend?.lease_until ?? '';
  return resent > dispatch.lease_until ? resent : dispatch.lease_until;
}
