import { isDeepStrictEqual } from 'node:util';
import { GateError } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import { APP_VERSION } from '@/lib/core/version';
import type { Call } from '@/lib/core/wire';
import { isLookupName } from '@/lib/domain/models/endpoints';
import { keptOfBlocked, keptOfBlockedNote } from '@/lib/domain/run/blocked-content';
import { isInherited } from '@/lib/domain/run/fork';
import type { Resumption } from '@/lib/core/wire-records';
import type { StepState } from '@/lib/domain/run/state';
import { diffOf, type AgentDifference, type AgentReport } from './agent-report';
import { changedRequest } from './changed-request';
import type { Ask, RecordedSteps } from './recorded-steps';

const plain = (value: unknown): unknown => JSON.parse(JSON.stringify([value]));
const same = (left: unknown, right: unknown) => isDeepStrictEqual(plain(left), plain(right));
const asBlocked = (ask: Ask): Ask => ({
  ...ask,
  input: keptOfBlocked(ask.input as JsonObject),
  note: keptOfBlockedNote(ask.note) as Ask['note'],
});

const isLookup = (step: StepState) =>
  step.kind === 'record' && step.type === 'read' && isLookupName(step.name);

const labelOf = ({ kind, name }: Ask) => (name ? `${kind} "${name}"` : kind);

function messageOf(recorded: Ask, ask: Ask): string {
  if (recorded.kind === 'model' && ask.kind === 'model' && !same(recorded, ask))
    return changedRequest(recorded, ask);
  return labelOf(recorded) === labelOf(ask)
    ? `The ${labelOf(ask)} is not as it was recorded.`
    : `The agent went on with ${labelOf(ask)}, and the record with ${labelOf(recorded)}.`;
}

/** One run of the agent's code, answered from its recording. It ends at the first difference. */
export class ReplayedRun {
  opened = false;
  private env: JsonObject = {};
  private readonly taken = new Map<string, AgentReport['steps'][number]>();
  private readonly missing: AgentReport['missing'] = [];
  private readonly answered = new Set<string>();
  private difference?: AgentDifference;
  private finished = false;
  private recordingEnded = false;

  constructor(readonly recorded: RecordedSteps) {}

  open(env: JsonObject = {}) {
    [this.opened, this.env] = [true, env];
    return { run_id: this.recorded.run.run_id, status: 'running' };
  }

  resumption(): Resumption {
    const { recorded } = this;
    const { step_salt_digest } = recorded.run;
    const step_salt = recorded.value<string>(step_salt_digest);
    if (step_salt_digest && step_salt === undefined) {
      const step = [...recorded.own.values()].find((one) => recorded.erasedOf(one));
      this.lack(`blob ${step ? recorded.erasedOf(step) : step_salt_digest} was erased`, step?.step_id);
    }
    return { goal: recorded.brief.goal, step_salt, order: recorded.order };
  }

  /** The recorded step that has this id and asked the same. */
  take(stepId: string, ask: Ask): StepState {
    this.refuseIfParted();
    const step = this.recorded.own.get(stepId) ?? this.unrecorded(ask);
    const erased = this.recorded.erasedOf(step);
    if (erased) this.lack(`blob ${erased} was erased`, step.step_id);
    if (ask.kind === 'model' && isInherited(step, 'model')) {
      // A fork gives its shared turns whatever the prompt, and so does its replay.
      this.taken.set(step.step_id, { step_id: step.step_id, name: ask.name || ask.kind, how: 'recorded' });
      return step;
    }
    const recorded = this.recorded.askOf(step);
    // A fork keeps no account of the calls that it inherits.
    const asked = step.kind === 'record' ? { ...ask, note: undefined } : ask;
    const mayBeCut = ask.kind === 'call' && (step.kind !== 'call' || step.content_cut);
    const replayed = mayBeCut && !same(recorded, asked) ? asBlocked(asked) : asked;
    if (step.step_id !== stepId || !same(recorded, replayed)) {
      const ids = same(recorded, replayed) ? [{ step_id: step.step_id }, { step_id: stepId }] : [];
      const message = messageOf(recorded, ask);
      this.part({ step_id: step.step_id, message, diff: diffOf(ids[0] ?? recorded, ids[1] ?? replayed) });
    }
    if (!this.taken.has(stepId))
      this.taken.set(stepId, {
        step_id: stepId,
        name: ask.name || ask.kind,
        how: ask.kind === 'call' ? 'simulated' : 'recorded',
      });
    return step;
  }

  /** For a model call through the proxy, which names no step: the first that is left and asked the same. */
  takeLike(ask: Ask): StepState {
    return this.take(this.untaken().find((step) => same(this.recorded.askOf(step), ask))?.step_id ?? '', ask);
  }

  /**
   * A client lists models and counts tokens when it sees fit, and keeps what it learns. So to ask more often than the
   * record did, or less, is no difference. Clients go on without an answer that the record lacks.
   */
  lookUp(ask: Ask): StepState {
    const alike = [...this.recorded.own.values()].filter(
      (step) => isLookup(step) && same(this.recorded.askOf(step), ask),
    );
    const step = alike.find(({ step_id }) => !this.taken.has(step_id)) ?? alike.at(-1);
    if (step) return this.take(step.step_id, ask);
    throw new GateError('not_found', `The recording holds no such request to ${ask.name}.`);
  }

  known(stepId: string): StepState {
    this.refuseIfParted();
    const step = this.taken.has(stepId) && this.recorded.own.get(stepId);
    if (step) return step;
    throw new GateError('step_not_found', `The run has no step "${stepId}".`);
  }

  /** How the step ended. */
  settled(step: StepState) {
    const answer = this.recorded.answerOf(step);
    const { reconciling, observation } = answer as Partial<Call>;
    // An agent that polls for these would wait for ever.
    const asksAgain =
      this.answered.has(step.step_id) && (reconciling || (observation && !observation.verdict));
    this.answered.add(step.step_id);
    return asksAgain || ['pending', 'executing'].includes(answer.status) ? this.endOfRecording() : answer;
  }

  /** Compares what a pure tool gave now. */
  outcome(stepId: string, { status, result }: { status: string; result?: Json }) {
    const answer = this.settled(this.known(stepId)) as Call;
    const [recorded, replayed] = [
      { status: answer.status, result: answer.result },
      { status, result },
    ];
    this.taken.set(stepId, { step_id: stepId, name: answer.tool, how: 'ran_again' });
    if (same(recorded, replayed)) return answer;
    return this.part({
      step_id: stepId,
      message: `The pure tool "${answer.tool}" gave another result.`,
      diff: diffOf(recorded, replayed),
    });
  }

  finish(replayed: { status: string; output?: Json }) {
    this.refuseIfParted();
    const { run, finishedByAgent } = this.recorded;
    const untaken = !this.recordingEnded && this.leftOut();
    if (untaken) this.part(untaken);
    this.finished = true;
    if (finishedByAgent) {
      const output = this.recorded.value(run.output_digest);
      if (run.output_digest && output === undefined) this.lack(`blob ${run.output_digest} was erased`);
      const recorded = { status: run.status, output };
      if (!same(recorded, replayed))
        this.part({ message: 'The run ends differently.', diff: diffOf(recorded, replayed) });
    }
    return { run_id: run.run_id, status: run.status === 'running' ? replayed.status : run.status };
  }

  lack(what: string, step_id?: string): never {
    this.missing.push({ step_id, what });
    throw new GateError('erased', `The replay cannot go on: ${what}.`);
  }

  /** Ask once the agent has stopped. */
  report(): AgentReport {
    const cutShort = this.missing.length > 0 || this.recordingEnded;
    const first_difference =
      this.difference ?? (cutShort ? undefined : (this.leftOut() ?? this.unfinished()));
    return {
      run_id: this.recorded.run.run_id,
      identical: !first_difference && this.missing.length === 0,
      first_difference,
      versions: this.opened ? this.versions() : [],
      steps: [...this.taken.values()],
      missing: this.missing,
      recording_ended: this.recordingEnded,
    };
  }

  private versions(): AgentReport['versions'] {
    const then: JsonObject = {
      ...this.recorded.brief.env,
      trisluice: this.recorded.recording.events[0]?.env?.app_version ?? null,
    };
    const now: JsonObject = { ...this.env, trisluice: APP_VERSION };
    return Object.keys({ ...then, ...now })
      .map((name) => ({ name, recorded: then[name], replayed: now[name] }))
      .filter(({ recorded, replayed }) => !same(recorded, replayed));
  }

  private untaken(): StepState[] {
    return [...this.recorded.own.values()].filter((step) => !this.taken.has(step.step_id) && !isLookup(step));
  }

  /** The recorded step that most likely stood where the agent now takes another. */
  private unrecorded(ask: Ask): StepState {
    const untaken = this.untaken();
    const [next] = untaken;
    if (next) {
      const alongside = untaken.filter((step) => step.created_at <= (next.ended_at ?? step.created_at));
      return alongside.find((step) => labelOf(this.recorded.askOf(step)) === labelOf(ask)) ?? next;
    }
    if (!this.recorded.finishedByAgent) this.endOfRecording();
    return this.part({
      message: `The agent went on with ${labelOf(ask)} after the last recorded step.`,
      diff: diffOf(undefined, ask),
    });
  }

  private leftOut(): AgentDifference | undefined {
    const [step] = this.untaken();
    if (!step) return undefined;
    const ask = this.recorded.askOf(step);
    return {
      step_id: step.step_id,
      message: `The agent stopped before the recorded ${labelOf(ask)}.`,
      diff: diffOf(ask, undefined),
    };
  }

  private unfinished(): AgentDifference | undefined {
    if (this.finished || !this.recorded.finishedByAgent) return undefined;
    return {
      message: 'The agent did not finish the run.',
      diff: diffOf({ status: this.recorded.run.status }, undefined),
    };
  }

  private endOfRecording(): never {
    this.recordingEnded = true;
    throw new GateError('run_ended', 'The recording ends here.');
  }

  private part(difference: AgentDifference): never {
    this.difference ??= difference;
    throw this.parted();
  }

  private refuseIfParted(): void {
    if (this.difference || this.missing.length > 0) throw this.parted();
  }

  private parted(): GateError {
    return new GateError(
      'step_conflict',
      `The replay has stopped. ${this.difference?.message ?? this.missing[0]?.what}`,
    );
  }
}
