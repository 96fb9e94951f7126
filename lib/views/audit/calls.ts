import type { JsonObject } from '@/lib/core/json';
import type { CallCode, RiskLevel } from '@/lib/core/vocabulary';
import type { CallStep, Vote } from '@/lib/domain/run/state';

/** `allowed` is by policy alone, and `approved` is by people. The others are statuses too. */
export const VERDICTS = [
  'allowed',
  'approved',
  'pending',
  'blocked',
  'rejected',
  'edited',
  'expired',
  'stale',
  'cancelled',
] as const;
export type AuditVerdict = (typeof VERDICTS)[number];

/** The statuses of a call that the gate let through. */
export const PERMITTED = ['approved', 'executing', 'succeeded', 'failed', 'unknown'] as const;

const HOUR_MS = 3_600_000;
export const PERIODS = { '1h': HOUR_MS, '24h': 24 * HOUR_MS, '7d': 168 * HOUR_MS, '30d': 720 * HOUR_MS };
export const PERIOD_NAMES = Object.keys(PERIODS) as (keyof typeof PERIODS)[];

export function verdictOf({ status, approval, grant }: CallStep): AuditVerdict {
  const isPermitted = (one: string): one is (typeof PERMITTED)[number] =>
    PERMITTED.some((each) => each === one);
  if (!isPermitted(status)) return status;
  return approval && !grant ? 'approved' : 'allowed';
}

export interface AuditCall {
  at: string;
  run_id: string;
  step_id: string;
  agent: string;
  context: string;
  environment: string;
  tool: string;
  risk_level: RiskLevel;
  verdict: AuditVerdict;
  status: CallStep['status'];
  code?: CallCode;
  reference?: string;
  decisions: { kind: Vote['kind']; by: string; at: string }[];
  params?: JsonObject;
  /** Why `params` is left out. JSONL holds them whatever their size. */
  /** What it does, on one line. Only the console asks for it. */
  summary?: string;
  params_omitted?: 'too_large' | 'erased' | 'damaged';
  /** Set if sensitive fields were masked for this reader. */
  masked?: true;
  /** The step that this one took over from, after an edit or when it was asked again. */
  replaces?: string;
  exempt_until?: string;
  would_require?: number;
  config_version: number;
  action_hash: string;
  approval_id?: string;
  operation_id?: string;
}

/** One agent's calls of one tool. */
export interface ToolUse {
  tool: string;
  agent: string;
  calls: number;
  sent: number;
  refused: number;
  waiting: number;
  last_at: string;
}

export interface AdminEntry {
  seq: number;
  at: string;
  actor: string;
  event_type: string;
  payload: JsonObject;
  /** What the payload's ids stand for: a person's email, a key's agent, a token's holder. */
  names: Record<string, string>;
  /** Of an erased blob: the steps that held it. */
  steps?: string[];
  /** Of a notice of removal: how many came just before it, and are left out. */
  earlier_notices?: number;
  hash: string;
}
