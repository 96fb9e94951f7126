import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { LimitCharge } from '@/lib/domain/policy/types';
import type { Authority } from './authority';
import type { StepRef } from './events';
import type { RunState, StepState } from './state';

/** Which charges count against a call: all but those of a step that it replaces, or those ahead of its own. */
export interface UsageScope {
  without?: string;
  aheadOf?: string;
}

/**
 * All that `decide` may learn beyond the run's counters. The functions answer at once, or throw something that
 * `decide` lets pass: the live gate then fetches the answer and decides again.
 */
export interface Facts {
  now: number;
  /** The run's secret for salting digests. */
  salt: string;
  authority: Authority;
  newId(prefix: string): string;
  /** In [0, 1). */
  draw(): number;
  step(stepId: string): StepState | undefined;
  blob(digest: string): Json;
  usage(charges: LimitCharge[], scope: UsageScope): number[];
  readTarget(tool: CompiledTool, params: JsonObject): Outcome;
  /** This agent's identical write, in any run, whose outcome is unknown or whose lease has run out. */
  unknownTwin(tool: string, params: JsonObject): StepRef | undefined;
  /** The id of this run's latest step with the same tool and parameters. */
  latestTwin(tool: string, params: JsonObject): string | undefined;
  /** The implicit run that takes this key's calls, or holds the key. */
  implicitRun(keyId: string): RunState | undefined;
}
