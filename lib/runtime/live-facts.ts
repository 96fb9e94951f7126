import { newId } from '@/lib/core/ids';
import type { Json, JsonObject } from '@/lib/core/json';
import type { Outcome } from '@/lib/core/outcome';
import type { Tool } from '@/lib/domain/config/schema';
import { areParsersLoaded, loadParsers, parseCall } from '@/lib/domain/effects/parse-call';
import { findFlags } from '@/lib/domain/flags/find-flags';
import { Profile } from '@/lib/domain/flags/profile';
import type { Findings, PastCall } from '@/lib/domain/flags/types';
import { type Likeness, type Scope, scopeOf } from '@/lib/domain/grants/scope';
import { confinedIn, leadsOutside } from '@/lib/domain/policy/check-params';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { ConfinedPath } from '@/lib/domain/policy/confinement';
import type { Read } from '@/lib/domain/policy/own-read';
import { judgeTarget } from '@/lib/domain/policy/target';
import type { LimitCharge, PolicyCall, TargetState } from '@/lib/domain/policy/types';
import { languagesOf, type Parsed } from '@/lib/domain/policy/understand';
import type { Authority } from '@/lib/domain/run/authority';
import { type Blob, isSound, makeBlob } from '@/lib/domain/run/blobs';
import type { GrantUse, QuotaUse, StepRef } from '@/lib/domain/run/events';
import type { Facts, Reading, UsageScope } from '@/lib/domain/run/facts';
import { grantBucket } from '@/lib/domain/run/grants';
import { familyBucket } from '@/lib/domain/run/quotas';
import type { CallStep, RunState, StepState } from '@/lib/domain/run/state';
import { findEscape, runsOnThisHost } from '@/lib/executors/real-paths';
import type { Append } from '@/lib/log/append';
import { readFamilyUse } from '@/lib/log/family-use';
import { readLock } from '@/lib/log/locks';
import { readImplicitRuns } from '@/lib/log/implicit-runs';
import { readSteps, type RunRef } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { readBlobSalts, wasRenewed } from '@/lib/log/salts';
import { findLatestTwin, findUnknownTwin, fingerprintOf } from '@/lib/log/twins';
import { countWaiting } from '@/lib/log/waiting';
import { callerAs } from '@/lib/outbound/caller';
import { notSent } from '@/lib/outbound/refused';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import type { DriftCheck } from './drift-check';
import type { Gate } from './gate';
import { findGrant } from './grants';
import { Missing } from './missing';
import { latestTwinIn, type TwinReading } from './recent-calls';
import type { Basis } from './run-cache';
import { findSharedWrite } from './shared-writes';
import { Turns } from './turns';

/** What a command keeps from one attempt to the next. */
export interface Errand {
  /** Losing a race is no reason to ask a target again. */
  targetReads: Map<string, Outcome>;
  drift?: DriftCheck;
  /** Whose run it is, when the command both starts it and makes its first call. */
  starting?: Pick<RunState, 'context' | 'agent'>;
  /** When the command came, which is its place in line for a lock. */
  place?: number;
  twin?: TwinReading;
}

/** The facts for one attempt at a command, fetched from the store as `decide` asks for them. */
export class LiveFacts implements Facts {
  now = 0;
  readonly authority: Authority;
  /** What the append has to check, for the answers given here to hold when it commits. */
  readonly guards: Append['guards'];
  readonly turns: Turns;
  private readonly known = new Map<string, unknown>();
  /** No step has these ids. To look one up would start `decide` again, which would mint another, without end. */
  private readonly minted = new Set<string>();
  /** Before a call is sent, a read that was made before another operation took the lock, or while one held it, is made again. */
  private lockEpoch = '';
  private leaveAsking?: () => void;

  constructor(
    private readonly gate: Gate,
    private readonly ref: RunRef,
    private readonly basis: Basis,
    private readonly errand: Errand,
    /** How many races the command has lost. A question that commits nothing has none. */
    attempt?: number,
  ) {
    this.authority = basis.authority;
    this.guards = { authority_version: basis.authority.version, absent_steps: [], no_twins: [] };
    this.turns = new Turns(gate, ref, basis.authority.version, attempt);
  }

  /** To be called once the attempt has committed or failed. */
  release(): void {
    this.turns.release();
    this.leaveAsking?.();
  }

  readonly draw = Math.random;

  get cachedBlobs() {
    return this.basis.cachedBlobs;
  }

  blobOf(content: string): Blob {
    const earlier = wasRenewed(this.basis.salt) ? this.blobsInPlay() : [];
    return earlier.map((blob) => ({ ...blob, content })).find(isSound) ?? makeBlob(this.basis.salt, content);
  }

  newId(prefix: string): string {
    const id = newId(prefix);
    this.minted.add(id);
    return id;
  }

  step(stepId: string): StepState | undefined {
    const { run, steps, assumed } = this.basis;
    if (!run || steps.has(stepId) || this.minted.has(stepId)) return steps.get(stepId);
    if (stepId === assumed?.newStep) {
      this.guards.absent_steps = [stepId];
      return undefined;
    }
    // Whoever asks for one open step that it did not name is ending the run, and will ask for them all.
    const open = run.open.map(({ step_id }) => step_id).filter((id) => !steps.has(id));
    const ids = open.includes(stepId) ? open : [stepId];
    throw new Missing(async () => {
      const refs = ids.map((step_id) => ({ run_id: this.ref.runId, step_id }));
      const found = await readSteps(this.gate.db, this.ref.tenantId, refs);
      ids.forEach((id, position) => steps.set(id, found[position]));
    });
  }

  blob(digest: string): Json {
    return JSON.parse(this.text(digest)) as Json;
  }

  text(digest: string): string {
    return (
      this.cachedBlobs?.get(digest) ??
      this.fetched(`blob ${digest}`, async () => {
        const text = (await readRunBlobs(this.gate.db, this.ref, [digest])).refuseErased(digest).text(digest);
        if (text === undefined) throw new Error(`blob ${digest} of run ${this.ref.runId} is missing`);
        return text;
      })
    );
  }

  usage(charges: LimitCharge[], scope: UsageScope): number[] {
    // An edit's replacement is rechecked in the append that makes it, so its first reading still stands.
    const stored = scope.aheadOf === undefined || this.basis.steps.get(scope.aheadOf) !== undefined;
    return this.turns.usage(charges, scope, stored);
  }

  escape(tool: CompiledTool, confined: ConfinedPath[]): ConfinedPath['param'] | undefined {
    if (!runsOnThisHost(tool, this.gate.publicUrl)) return undefined;
    return this.fetched(`paths ${JSON.stringify(confined)}`, () => findEscape(confined));
  }

  parse(tool: Tool, call: PolicyCall): Parsed {
    if (!areParsersLoaded()) throw new Missing(loadParsers);
    return this.computed(`parse ${JSON.stringify([tool.tool, call.params, call.cwd])}`, () =>
      parseCall(tool, call),
    );
  }

  examine({ spec, inputSchema }: CompiledTool, { params }: PolicyCall, instead?: CallStep): Findings {
    const { run_id, agent } = this.basis.run as RunState;
    const asked = instead && (this.blob((instead.origin ?? instead).params_digest) as JsonObject);
    const past = this.pastBeside(spec.tool, instead);
    const told = this.fetched('told', () =>
      this.gate.recall.told(this.authority, this.basis.run as RunState),
    );
    const [code, ignored] = [Object.keys(languagesOf(spec)), spec.ignore_flags ?? []];
    const examined = {
      params,
      asked,
      schema: inputSchema,
      code,
      ignored,
      past,
      told,
      run_id,
      agent,
      atMs: this.now,
    };
    return this.computed(`flags ${JSON.stringify(params)}`, () => findFlags(examined));
  }

  grant(
    { spec: { tool } }: CompiledTool,
    like: Likeness,
    keyId: string,
    used?: GrantUse,
  ): GrantUse | undefined {
    const run = this.basis.run as RunState;
    const ownCalls = this.authority.policy.contexts.get(run.context)?.spec.self_approval;
    const excluded = ownCalls ? undefined : this.authority.keys.get(keyId)?.ownerId;
    const find = () => findGrant(this.gate, this.authority, this.now, { run, tool, like, excluded, used });
    const found = this.fetched(`grant ${used?.grant_id}`, async () => {
      const first = await find();
      return first && !used && (await this.turns.queueFor(grantBucket(first.grant.grant_id)))
        ? find()
        : first;
    });
    if (!found || used) return found?.grant;
    // Its time may have run out while the store was read.
    if (found.untilMs <= this.now) return undefined;
    const { grant } = found;
    this.turns.saw(grantBucket(grant.grant_id), { turn: grant.use - 1 });
    return grant;
  }

  scopeOf({ spec }: CompiledTool, like: Likeness, step: CallStep): Scope | undefined {
    return scopeOf(like, new Profile(this.pastBeside(spec.tool, step)));
  }

  /** Those that this node is about to commit count too, or a burst would pass the bound together. */
  waiting(): number {
    return this.fetched('waiting', async () => {
      const { context, agent } = this.owner;
      const { ahead, leave } = this.gate.share.joinAsking(
        JSON.stringify([this.ref.tenantId, context, agent]),
      );
      this.leaveAsking = leave;
      return ahead + (await countWaiting(this.gate.db, this.ref.tenantId, this.owner, this.now));
    });
  }

  lockHolder(bucket: string, stepId?: string): StepRef | undefined {
    const { lastTurn, holder } = this.fetched(bucket, async () => {
      // One that stands in the store's line has its place there.
      if (!this.waitsForLock(stepId)) await this.turns.queueFor(bucket);
      const [now, place = now] = [this.gate.clock.now(), this.errand.place];
      return readLock(this.gate.db, this.ref, bucket, { stepId, place, now });
    });
    this.turns.saw(bucket, { turn: lastTurn });
    this.lockEpoch = holder ? 'held' : `free after ${lastTurn}`;
    return holder;
  }

  read(reads: Read[], { ownerId, patienceSeconds }: Reading): Outcome[] {
    const keyOf = ({ tool, params }: Read) => `${this.lockEpoch} ${tool.digest} ${JSON.stringify(params)}`;
    const unread = new Map(reads.map((read) => [keyOf(read), read]));
    for (const key of unread.keys()) if (this.errand.targetReads.has(key)) unread.delete(key);
    if (unread.size === 0) return reads.map((read) => this.errand.targetReads.get(keyOf(read)) as Outcome);

    const check = this.errand.drift?.due(
      reads.map(({ tool }) => tool),
      patienceSeconds,
    );
    if (check) throw new Missing(check, true);
    const caller = callerAs(this.authority, { ...this.owner, run_id: this.ref.runId }, ownerId);
    const answer = async ({ tool, params }: Read) => {
      if (!caller) return notSent('tool_not_allowed', 'The run’s context is no longer configured.');
      const escape =
        runsOnThisHost(tool, this.gate.publicUrl) && (await findEscape(confinedIn(tool, params)));
      if (escape) return notSent('constraint_violated', leadsOutside(escape).reason);
      const job = {
        tenantId: this.ref.tenantId,
        tool: withShorterTimeout(tool, patienceSeconds),
        params,
        caller,
      };
      return (
        this.errand.drift?.refusalOf(tool) ??
        this.gate.executors.execute({ ...job, operationId: newId('read') })
      );
    };
    throw new Missing(async () => {
      await Promise.all(
        [...unread].map(async ([key, read]) => this.errand.targetReads.set(key, await answer(read))),
      );
    }, true);
  }

  target(tool: CompiledTool, call: PolicyCall, read: Read, as: Reading): TargetState {
    const check = this.errand.drift?.due([tool], as.patienceSeconds);
    if (check) throw new Missing(check, true);
    return judgeTarget(tool, call, this.read([read], as)[0] as Outcome);
  }

  unknownTwin(tool: string, params: JsonObject): StepRef | undefined {
    const fingerprint = this.fingerprint(tool, params);
    const find = () => findUnknownTwin(this.gate.db, this.ref.tenantId, fingerprint, this.now);
    const twin = this.basis.assumed ? undefined : this.fetched(`unknown ${fingerprint}`, find);
    this.guards.no_twins = twin ? [] : [fingerprint];
    return twin;
  }

  sharedWrite(step_id: string, tool: string, params: JsonObject): string | undefined {
    const run = this.basis.run as RunState;
    return this.fetched('shared', () =>
      findSharedWrite(this.gate.db, this.ref.tenantId, run, { step_id, tool, params }),
    );
  }

  latestTwin(tool: string, params: JsonObject): string | undefined {
    const fingerprint = this.fingerprint(tool, params);
    const find = () => findLatestTwin(this.gate.db, this.ref.tenantId, fingerprint, this.basis.run);
    const known = latestTwinIn(this.basis.recent, this.errand.twin, fingerprint);
    return (known ?? this.fetched(`latest ${fingerprint}`, find))?.step_id;
  }

  family(rootRunId: string): QuotaUse {
    return this.fetched('family', async () => {
      await this.turns.queueFor(familyBucket(rootRunId));
      const { turn, ...use } = await readFamilyUse(this.gate.db, this.ref, rootRunId);
      this.turns.saw(familyBucket(rootRunId), { turn });
      return use;
    });
  }

  implicitRun(keyId: string): RunState | undefined {
    return this.fetched(`implicit ${keyId}`, () => readImplicitRuns(this.gate.db, this.ref.tenantId, keyId))
      .standing;
  }

  /** Those whose digests a command compares: of the steps that it looks at, standing rejections and uncollected questions. */
  private blobsInPlay() {
    const { run, steps } = this.basis;
    const standing = Object.keys({ ...run?.rejected, ...run?.uncollected }).map((key) =>
      key.replace(/ .*/s, ''),
    );
    const digests = [...blobsNamedIn([...steps.values()]), ...standing];
    return this.fetched(`salts ${digests}`, () => readBlobSalts(this.gate.db, this.ref, digests));
  }

  private waitsForLock(stepId = ''): boolean {
    const step = this.basis.steps.get(stepId);
    return step?.kind === 'call' && step.code === 'resource_locked';
  }

  private pastBeside(tool: string, step?: CallStep): PastCall[] {
    const { run_id, environment } = this.basis.run as RunState;
    const past = this.fetched(`past ${tool}`, () => this.gate.recall.past(this.authority, tool, environment));
    return step ? past.filter((call) => call.run_id !== run_id || call.step_id !== step.step_id) : past;
  }

  /** `decide` starts again for each fact that it lacks, and this is not worked out anew each time. */
  private computed<Value>(key: string, compute: () => Value): Value {
    if (!this.known.has(key)) this.known.set(key, compute());
    return this.known.get(key) as Value;
  }

  private get owner(): Pick<RunState, 'context' | 'agent'> {
    return this.errand.starting ?? (this.basis.run as RunState);
  }

  private fingerprint(tool: string, params: JsonObject): string {
    return fingerprintOf(this.ref.tenantId, this.owner, tool, params);
  }

  private fetched<Value>(key: string, fetch: () => Promise<Value>): Value {
    if (this.known.has(key)) return this.known.get(key) as Value;
    throw new Missing(async () => void this.known.set(key, await fetch()));
  }
}

function withShorterTimeout(tool: CompiledTool, seconds = Infinity): CompiledTool {
  const { executor } = tool.spec;
  if (seconds >= executor.timeout_seconds) return tool;
  return { ...tool, spec: { ...tool.spec, executor: { ...executor, timeout_seconds: seconds } } };
}
