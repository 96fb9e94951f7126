import { GateError } from '@/lib/core/errors';
import { canonicalJson } from '@/lib/core/hash';
import type { JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { Stop } from '@/lib/core/vocabulary';
import type { Agent, Person } from '@/lib/domain/permissions';
import type { CompiledTool, Policy } from '@/lib/domain/policy/compile';
import { policyAt } from '@/lib/domain/policy/policy-at';
import { keyOf, stopOn } from './authority';
import type { Blob } from './blobs';
import type { Dispatch, PersonRef, RunEvent, RunEventType, RunPayloads } from './events';
import type { Facts } from './facts';
import { fold } from './fold';
import { type Snapshot, snapshotOf } from './snapshot';
import type { CallStep, RunState, RunView, StepState } from './state';

/** A request that the gate must send once, after the decision that made it has committed. */
export interface Send extends Dispatch {
  step_id: string;
  tool: CompiledTool;
  params: JsonObject;
  current?: JsonObject[string];
  /** The runtime has found that it must not be sent, and this is to be recorded in place of an answer. */
  withheld?: Outcome;
}

/** What the store indexes a new call by. It is kept out of the log, so that erasing a blob can erase it too. */
export interface CallIndex {
  params: JsonObject;
  originParams?: JsonObject;
  reference?: string;
  sideEffects: string[];
}

/** A decision in the making. Each event is folded as it is added, so what follows sees its effect. */
export class Draft {
  readonly events: RunEvent[] = [];
  readonly blobs = new Map<string, Blob>();
  readonly charges: { step_id: string; bucket: string; amount: number }[] = [];
  /** By step: the bucket of the lock that it is left waiting for. */
  readonly awaitedLocks = new Map<string, string>();
  readonly indexes = new Map<string, CallIndex>();
  /** By step: a `reference` that was drawn from the call's result. */
  readonly references = new Map<string, string>();
  readonly sends: Send[] = [];
  readonly snapshots: Snapshot[] = [];
  readonly view: RunView;
  readonly ts: string;
  private readonly hashed = new Map<unknown, Blob>();

  constructor(
    readonly runId: string,
    run: RunState | undefined,
    readonly facts: Facts,
  ) {
    this.view = { run, steps: new Map() };
    this.ts = this.after(0);
  }

  get run(): RunState {
    if (!this.view.run) throw noSuchRun(this.runId);
    return this.view.run;
  }

  get policy(): Policy {
    return policyAt(this.facts.authority.policy, this.facts.now);
  }

  key(keyId: string): Pick<Agent, 'ownerId'> | undefined {
    return keyOf(this.facts.authority, this.run, keyId);
  }

  /** Stopping an agent does not stop the undoing of what it did. */
  stopOn(tool: string): Stop | undefined {
    return stopOn(this.facts.authority, this.run.rollback_of ? undefined : this.run.agent, tool);
  }

  after(ms: number): string {
    return new Date(this.facts.now + Math.ceil(ms)).toISOString();
  }

  step(stepId: string): StepState | undefined {
    if (!this.view.steps.has(stepId)) this.view.steps.set(stepId, this.facts.step(stepId));
    return this.view.steps.get(stepId);
  }

  call(stepId: string): CallStep {
    const step = this.step(stepId);
    if (step?.kind !== 'call') throw new GateError('step_not_found', `The run has no call "${stepId}".`);
    return step;
  }

  /** The call that a step answers for: itself, or its latest replacement. */
  latest(stepId: string): CallStep {
    let step = this.call(stepId);
    while (step.replaced_by) step = this.call(step.replaced_by);
    return step;
  }

  params(step: Pick<CallStep, 'params_digest'>): JsonObject {
    return this.blob(step.params_digest);
  }

  /** It may be one of this decision's own, which is not in the store yet. */
  blob<Value>(digest: string): Value {
    const unwritten = this.blobs.get(digest);
    return (unwritten ? JSON.parse(unwritten.content) : this.facts.blob(digest)) as Value;
  }

  /** The digest that `value` has in this run, without storing it. */
  digest(value: unknown): string {
    return this.blobOf(value).digest;
  }

  store(value: unknown): string {
    return this.keep(this.blobOf(value));
  }

  storeText(json: string): string {
    return this.keep(this.facts.blobOf(json));
  }

  /** For a target's content, which need not be well-formed and so has no canonical form. */
  storeRaw(value: unknown): string {
    return this.storeText(JSON.stringify(value));
  }

  /** For sentences, which may quote a target and so need not be well-formed. */
  storeReason(reason: string | undefined): string | undefined {
    return reason ? this.store(reason.toWellFormed()) : undefined;
  }

  emit<Type extends RunEventType>(
    actor: string,
    event_type: Type,
    step_id: string | null,
    payload: RunPayloads[Type],
    env?: JsonObject,
  ): void {
    if (step_id !== null) this.step(step_id);
    const event = { event_type, step_id, ts: this.ts, actor, payload, env } as RunEvent;
    fold(this.view, this.runId, event);
    this.events.push(event);
    if (this.run.snapshot_seq !== this.run.seq) return;
    for (const open of this.run.open) this.step(open.step_id);
    this.snapshots.push(snapshotOf(this.view));
  }

  private blobOf(value: unknown): Blob {
    const blob = this.hashed.get(value) ?? this.facts.blobOf(canonicalJson(value));
    this.hashed.set(value, blob);
    return blob;
  }

  private keep(blob: Blob): string {
    this.blobs.set(blob.digest, blob);
    return blob.digest;
  }
}

export const GATE = 'gate';

export function noSuchRun(runId: string): GateError {
  return new GateError('run_not_found', `There is no run "${runId}".`);
}

export function personRef({
  userId,
  email,
  roles,
  groups,
  grantedAt,
  signIn,
  standsInFor,
  passkeys,
}: Person): PersonRef {
  return {
    user_id: userId,
    email,
    roles,
    groups,
    granted_at: grantedAt,
    signed_in: signIn,
    stands_in_for: standsInFor,
    passkeys,
  };
}
