import type { FieldIssue } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import type { CallCode } from '@/lib/core/vocabulary';

/** A tool as its MCP server described it. Annotations are hints from an untrusted party. */
export interface UpstreamTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  annotations?: JsonObject;
}

/** What an MCP server says of itself. */
export interface Listing {
  version: string;
  tools: UpstreamTool[];
  instructions?: string;
}

/**
 * `held` has the server's own names for the tools on hold. One that `tools` lacks is no longer offered.
 * It has `instructions` only if they differ from the pinned ones, and they are empty if the server has none now.
 */
export type Drift = Listing & { held: string[] };

/** What is pinned of each MCP server, by name. It is versioned with the configuration, so a hold replays. */
export type Definitions = Record<string, Listing & { drift?: Drift }>;

/** The call that policy judges. `run` is what CEL sees under that name. */
export interface PolicyCall {
  context: string;
  tool: string;
  params: JsonObject;
  /** Where the agent will run it, by its own account. */
  cwd?: string;
  run: { run_id: string; agent: string; calls: number; untrusted?: boolean };
}

/** What a call would add to one of its tool's `limits`. Calls with the same bucket share a total. */
export interface LimitCharge {
  bucket: string;
  amount: number;
  windowMs: number;
  max: number;
}

export interface LimitUse {
  /** The position in the tool's `limits`. */
  index: number;
  sum: string;
  per?: Json;
  window_minutes: number;
  max: number;
  /** Before this call. */
  used: number;
  amount: number;
}

/** One thing that spoke in a verdict. `text` is an English sentence; the other fields let a page translate it. */
export interface Ground {
  source:
    | 'risk'
    | 'irreversible'
    | 'approval_policy'
    | 'rule'
    | 'limit'
    | 'autonomy'
    | 'agent'
    | 'effects'
    | 'unproved'
    | 'unregistered'
    | 'commands'
    | 'flags'
    | 'grant';
  then: 'deny' | 'require_approval' | 'allow';
  approvers?: number;
  /** For a rule or a limit: its position in the tool's list. */
  index?: number;
  /** For a rule: its CEL. */
  when?: string;
  text: string;
}

export interface Refusal {
  code: CallCode;
  /** In words that a model can act on. */
  reason: string;
  /** Paths start inside the parameters. */
  issues?: FieldIssue[];
}

export type Verdict = { grounds: Ground[]; limits: LimitUse[] } & (
  | ({ decision: 'deny' } & Refusal)
  | { decision: 'require_approval'; approvers: number }
  /** `waived`: an `allow` rule set the tool's usual approval aside. `would_require`: record mode set this many approvers aside. */
  | { decision: 'allow'; waived: boolean; would_require?: number }
);

/** The registration's account of a call, as an approver reads it. */
export interface CallDescription {
  side_effects: string[];
  affected_count?: number;
  reference?: string;
  suggested?: JsonObject;
  /** Parameters whose value replaces the target's text, with that text as it is now; `null` if it is absent. */
  before?: JsonObject;
  /** The registration's sentences about the target's present state. */
  target_summary?: string[];
  warnings?: string[];
}

export type TargetState =
  | { state: 'unreadable'; reason: string }
  | {
      state: 'present' | 'absent';
      current: Json;
      /** Equal for two reads exactly when the target has not moved. */
      version: Json;
      /** The messages of the preconditions that do not hold. */
      failed: string[];
    };
