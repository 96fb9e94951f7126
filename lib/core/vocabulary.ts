export const ROLES = ['approver', 'auditor', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const RISK_LEVELS = ['low', 'medium', 'high', 'critical'] as const;
export type RiskLevel = (typeof RISK_LEVELS)[number];

export const TOOL_ACTIONS = ['read', 'write', 'external'] as const;
export type ToolAction = (typeof TOOL_ACTIONS)[number];

export const AUTONOMY_LEVELS = ['runs_alone', 'needs_approval', 'suspended'] as const;
export type AutonomyLevel = (typeof AUTONOMY_LEVELS)[number];

/** The coding agents that the gate has a hook for. */
export const CODING_CLIENTS = ['claude-code', 'codex'] as const;
export type CodingClient = (typeof CODING_CLIENTS)[number];

export const STOP_SCOPES = ['tenant', 'agent', 'tool'] as const;

/** What an agent records beside its calls. `order` is the order in which its parallel steps finished. */
export const RECORD_TYPES = ['model', 'clock', 'random', 'read', 'state', 'order', 'incident'] as const;
export type RecordType = (typeof RECORD_TYPES)[number];

/** The name of the read under which an agent records what its user says next. */
export const USER = 'user';

export const CALL_STATUSES = [
  'blocked',
  'pending',
  'approved',
  'executing',
  'succeeded',
  'failed',
  'unknown',
  'rejected',
  'expired',
  'stale',
  'cancelled',
] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

/** What was observed after a call. */
export const EFFECT_VERDICTS = ['recovered', 'no_effect', 'harmful', 'inconclusive'] as const;
export type EffectVerdict = (typeof EFFECT_VERDICTS)[number];

export const APPROVAL_STATUSES = [
  'pending',
  'approved',
  'rejected',
  'edited',
  'expired',
  'cancelled',
] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

export const RUN_STATUSES = [
  'running',
  'completed',
  'failed',
  'cancelled',
  'terminated',
  'quota_exceeded',
  'idle',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** Why a call did not succeed. */
export const CALL_CODES = {
  tool_not_allowed: 'The context does not list the tool, or denies it.',
  tool_unavailable: 'The tool’s MCP server has not yet given its definition.',
  tool_drifted: 'The tool’s MCP server changed its definition, and no admin has accepted that yet.',
  credential_unavailable: 'The tool’s credential is not set, is revoked, or is not for this target.',
  sandbox_unavailable: 'The host has no sandbox to run the command in.',
  invalid_result: 'The result does not fit the tool’s output schema.',
  host_not_allowed: 'The context’s egress list does not hold the tool’s host.',
  invalid_params: 'The parameters do not fit the tool’s schema.',
  constraint_violated: 'A parameter breaks one of `param_constraints`.',
  command_denied: 'Its shell line or SQL holds something that is denied, or that the gate cannot run.',
  rule_denied: 'A `deny` rule matched.',
  rule_error: 'A rule or another expression could not be evaluated.',
  too_costly: 'Judging the parameters would take more work than one call is allowed.',
  limit_exceeded: 'A cap across runs would be passed.',
  quota_exceeded: 'The run has used up a quota.',
  stopped: 'A stop switch is on for the agent, the tool or the tenant.',
  too_many_open_steps: 'The run has too many unfinished steps.',
  too_many_waiting: 'The agent has too many requests and questions that wait for people.',
  agent_suspended: 'The agent is suspended from this tool.',
  invalid_evidence: 'The evidence names a step that the run does not have.',
  run_ended: 'The run has ended.',
  key_held: 'The key is held after its run was stopped.',
  key_revoked: 'The key that proposed the call was revoked.',
  twin_unknown: 'An identical write has an unknown outcome.',
  already_made: 'The run is a fork, and the same write is among the steps that it shares.',
  resource_locked: 'Another operation holds the resource. The call waits for its turn.',
  target_unreadable: 'The target’s state could not be read.',
  precondition_failed: 'A precondition on the target does not hold.',
  target_changed: 'The target changed after it was shown.',
  tool_changed: 'The tool’s registration changed after the call was proposed.',
  more_approvers_needed: 'Today’s policy asks for more approvers than the call has.',
  approver_ineligible: 'An approver lost the authority to approve.',
  signature_needed: 'The call lacks a signature by a passkey that is still in force.',
  rejected_by_approver: 'A person rejected the call.',
  already_rejected: 'A person rejected the same action earlier in the run.',
  approval_timeout: 'Nobody decided in time.',
  approval_too_old: 'The call was not dispatched while its permission held.',
  cancelled_by_agent: 'The agent withdrew the call.',
  client_refused: 'The agent’s client refused to run the call.',
  interrupted: 'The agent’s client stopped the call, which may have done some or all of its work.',
  target_error: 'The target answered with an error.',
  target_unreachable: 'The request did not reach the target.',
  timeout: 'The target did not answer in time.',
  connection_lost: 'The connection ended before the answer arrived.',
  lease_lost: 'No outcome was reported before the lease ran out.',
  not_applied: 'The write did not take effect, as a person or the target itself has said.',
} as const;
export type CallCode = keyof typeof CALL_CODES;

/** A stop switch that is on. The tenant's has an empty name. */
export interface Stop {
  scope: (typeof STOP_SCOPES)[number];
  name: string;
}

/** What stands in for a sensitive value. */
export const MASK = '••••••';

/** The gravest first. */
export const FLAG_KINDS = [
  'secret',
  'hidden_text',
  'from_text',
  'look_alike',
  'broken_pair',
  'repeat',
  'unusual_number',
  'adds_up',
  'made_up',
  'new_value',
  'new_parameter',
] as const;
export type FlagKind = (typeof FLAG_KINDS)[number];

/** The answer that turns down a server's form. */
export const DECLINE = 'decline';

/** What a person may say of a whole run. */
export const RATINGS = ['good', 'bad'] as const;
export type Rating = (typeof RATINGS)[number];
