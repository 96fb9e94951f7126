import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { Findings } from '@/lib/domain/flags/types';
import type { Likeness, Scope } from '@/lib/domain/grants/scope';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { PolicyFacts } from '@/lib/domain/policy/evaluate';
import type { Read } from '@/lib/domain/policy/own-read';
import type { LimitCharge, PolicyCall, TargetState } from '@/lib/domain/policy/types';
import type { Authority } from './authority';
import type { Blob } from './blobs';
import type { GrantUse, QuotaUse, StepRef } from './events';
import type { CallStep, RunState, StepState } from './state';

/** Which charges count against a call: all but those of a step that it replaces, or those ahead of its own. */
export interface UsageScope {
  without?: string;
  aheadOf?: string;
}

export interface Reading {
  /** The owner of the key that proposed the call, whose credentials are used. */
  ownerId: string | undefined;
  /** Less than the reading tool's own time-out. */
  patienceSeconds?: number;
  /** It is of the operation that this run rolls back. */
  undone?: true;
}

/**
 * All that `decide` may learn beyond the run's counters. The functions answer at once, or throw something that
 * `decide` lets pass: the live gate then fetches the answer and decides again.
 */
export interface Facts {
  now: number;
  authority: Authority;
  newId(prefix: string): string;
  /** The blob that this JSON text is in this run. */
  blobOf(content: string): Blob;
  /** In [0, 1). */
  draw(): number;
  step(stepId: string): StepState | undefined;
  blob(digest: string): Json;
  /** A blob's JSON text, for a result, whose numbers must be kept. */
  text(digest: string): string;
  /** The texts of some blobs, by digest, that are at hand with no query. */
  readonly cachedBlobs?: ReadonlyMap<string, string>;
  usage(charges: LimitCharge[], scope: UsageScope): number[];
  escape: PolicyFacts['escape'];
  parse: PolicyFacts['parse'];
  /** The flags of a call. `instead` is the step that it would replace. */
  examine(tool: CompiledTool, call: PolicyCall, instead?: CallStep): Findings;
  /** A grant that covers a call of this run. With `used`, that same one, if it still stands. */
  grant(tool: CompiledTool, like: Likeness, keyId: string, used?: GrantUse): GrantUse | undefined;
  /** What the like of a request is, by its tool's history. */
  scopeOf(tool: CompiledTool, like: Likeness, step: CallStep): Scope | undefined;
  /** How many requests and questions of this run's agent wait for people, in all its runs. */
  waiting(): number;
  /** The answers to reads of the gate's own, in their order. */
  read(reads: Read[], as: Reading): Outcome[];
  /** The target of `tool`, as `read` finds it. */
  target(tool: CompiledTool, call: PolicyCall, read: Read, as: Reading): TargetState;
  /**
   * The operation that holds a resource's lock, or that is first in line for it. `stepId` is the call that asks, if it
   * has been proposed before. If the lock is free, reads that are asked for afterwards are no older than the answer.
   */
  lockHolder(bucket: string, stepId?: string): StepRef | undefined;
  /** This agent's identical write, in any run, whose outcome is unknown or whose lease has run out. */
  unknownTwin(tool: string, params: JsonObject): StepRef | undefined;
  /** In a fork: the shared step that made this write, which step `stepId` would make again. */
  sharedWrite(stepId: string, tool: string, params: JsonObject): string | undefined;
  /** The id of this run's latest step with the same tool and parameters. One whose hand-over is not tracked may be left out. */
  latestTwin(tool: string, params: JsonObject): string | undefined;
  /** What the root run and its descendants have used, but for this run. */
  family(rootRunId: string): QuotaUse;
  /** The implicit run that takes this key's calls, or holds the key. */
  implicitRun(keyId: string): RunState | undefined;
}
