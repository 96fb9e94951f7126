import type { Json, JsonObject } from '@/lib/core/json';
import type { AutonomyLevel, CallCode, RiskLevel, Role, Stop } from '@/lib/core/vocabulary';
import type { Change } from '@/lib/core/wire';
import type { SignIn } from '@/lib/domain/access';
import type { Context, Tool } from '@/lib/domain/config/schema';
import type { Effect } from '@/lib/domain/effects/types';
import type { ExecutorKind } from '@/lib/domain/executors/kinds';
import type { Ground, LimitUse, TargetState } from '@/lib/domain/policy/types';
import type { CardBlob } from '@/lib/domain/run/blobs';
import type { Answer, RunPayloads } from '@/lib/domain/run/events';
import type { CallStep, Vote } from '@/lib/domain/run/state';
import type { ShownRight } from '@/lib/views/review/votes';
import type { AuditVerdict } from './calls';

/** A person, with the authority that they had at that moment. */
export interface PersonThen {
  email: string;
  roles: Role[];
  groups: string[];
  /** Absent if the record does not say. */
  signed_in?: SignIn;
}

/** Something that a person did, and their reason. */
export interface Act {
  at: string;
  person: PersonThen;
  right?: ShownRight;
  reason?: string;
  /** A passkey's fingerprint. */
  signed_with?: string;
}

export interface Request {
  at: string;
  /** `agent:NAME`, or `user:EMAIL` for the call that an edit made. */
  actor: string;
  key_id: string;
  params?: JsonObject;
  action_hash: string;
  /** The agent's own account. `evidence` names steps, whose content is not here. */
  goal?: string;
  on_behalf_of?: string;
  reason?: string;
  evidence?: string[];
}

/** The first verdict, and the configuration of that time. */
export interface Ruling {
  decision: RunPayloads['tool_call']['policy_decision'];
  code?: CallCode;
  reason?: string;
  config_version: number;
  grounds: Ground[];
  limits: LimitUse[];
  effects?: Effect[];
  /** Absent if no such tool was registered. */
  registration?: Pick<
    Tool,
    | 'action'
    | 'reversible'
    | 'param_constraints'
    | 'parse'
    | 'commands'
    | 'rules'
    | 'limits'
    | 'approval_policy'
  >;
  context?: Pick<Context, 'allowed_tools' | 'denied_tools' | 'self_approval'>;
  exemption?: { reason?: string; until: string };
  record_mode?: { would_require: number; until?: string };
  autonomy?: AutonomyLevel;
  stop?: Stop;
  /** The step whose rejection this repeats. */
  repeats?: string;
}

export interface Asking {
  approval_id: string;
  requested_at: string;
  expires_at: string;
  approvers_required: number;
  groups: string[];
  card?: CardBlob;
  target?: TargetState;
  decisions: (Act & { kind: Vote['kind'] })[];
}

/** A person put another step in one's place. With no `changes`, they asked again for a stale call. */
export interface Replacement extends Act {
  kind: 'edit' | 'ask_again';
  from_step: string;
  to_step: string;
  changes?: Change[];
}

export interface Recheck {
  at: string;
  result: 'passed' | 'stale' | 'blocked';
  config_version: number;
  code?: CallCode;
  reason?: string;
  approvers: PersonThen[];
  /** Whether the target was read again. */
  read_target: boolean;
}

export interface TargetAnswer extends Pick<Answer, 'status' | 'code' | 'http_status' | 'result_cut'> {
  at: string;
  /** It came after its sender's lease had gone, and changed no status. */
  late: boolean;
  reason?: string;
  result?: Json;
}

/** Why one call was allowed or refused. It holds no other call's content. */
export interface Account {
  run_id: string;
  step_id: string;
  agent: string;
  context: string;
  environment: string;
  tool: string;
  risk_level: RiskLevel;
  executor?: ExecutorKind;
  verdict: AuditVerdict;
  status: CallStep['status'];
  request: Request;
  policy: Ruling;
  approval?: Asking;
  /** Those that led to this step, then the one that ended it. */
  replacements: Replacement[];
  /** The times that a stop switch held it back. */
  held_at: string[];
  recheck?: Recheck;
  sent?: { at: string; operation_id: string };
  answers: TargetAnswer[];
  /** How it ended, if it expired or was cancelled. */
  ending?: { at: string; code: CallCode; reason?: string };
  resolution?: Act & { outcome: 'applied' | 'not_applied' };
  spot_check?: Act & { verdict: 'fine' | 'not_fine' };
  rejection_lifted?: Act;
}
