import type { Json, JsonObject } from '@/lib/core/json';
import { Call } from '@/lib/core/wire';
import type { Policy } from '@/lib/domain/policy/compile';
import {
  callAnswer,
  digestsOfCall,
  lineageOf,
  questionAnswer,
  recordAnswer,
  type BlobTexts,
  type Lineage,
} from '@/lib/domain/run/answers';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import { finishingOrder, isAgents, isOrder } from '@/lib/domain/run/finishing-order';
import { fold } from '@/lib/domain/run/fold';
import type { CallStep, RunState, RunView, StepState } from '@/lib/domain/run/state';
import { Archive } from './archive';
import type { Recording } from './recording';

/** What an agent asks for in one step, in the form in which the recorded and the replayed are compared. */
export interface Ask {
  kind: string;
  name: string;
  input?: Json;
  note?: JsonObject;
}

const OPENING_EVENTS = ['tool_call', 'approval_requested', 'question_asked'];

/** A recording as its agent met it: what each step asked, and what it was told. */
export class RecordedSteps implements BlobTexts {
  readonly run: RunState;
  /** The steps that the agent itself took, in the order that they began. */
  readonly own: Map<string, StepState>;
  private readonly view: RunView = { run: undefined, steps: new Map() };
  private readonly opening = new Map<string, StepState>();
  /** Calls as they stood when their outcome was lost. */
  private readonly lost = new Map<string, CallStep>();

  private readonly archive: Archive;

  constructor(readonly recording: Recording) {
    for (const event of recording.events) {
      fold(this.view, recording.run_id, event);
      const step = this.view.steps.get(event.step_id ?? '');
      if (step?.kind === 'call' && event.event_type === 'call_outcome' && step.status === 'unknown')
        this.lost.set(step.step_id, step);
      if (!step || !OPENING_EVENTS.includes(event.event_type)) continue;
      this.opening.set(step.step_id, structuredClone(step));
    }
    this.run = this.view.run as RunState;
    const own = this.all().filter((step) => !isOrder(step) && isAgents(step));
    this.own = new Map(own.map((step) => [step.step_id, step]));
    this.archive = new Archive(recording);
  }

  get brief(): BriefBlob {
    return this.value<BriefBlob>(this.run.brief_digest) ?? {};
  }

  get order(): string[] {
    return finishingOrder(this.all(), this);
  }

  /** Whether the agent ended the run, and not the gate or a person. */
  get finishedByAgent(): boolean {
    return this.recording.events.some(
      ({ event_type, actor }) => event_type === 'run_finished' && actor.startsWith('agent:'),
    );
  }

  text(digest: string | undefined): string | undefined {
    return this.recording.blobs.get(digest ?? '');
  }

  value<Value = Json>(digest: string | undefined): Value | undefined {
    const text = this.text(digest);
    return text === undefined ? undefined : (JSON.parse(text) as Value);
  }

  /** The first blob that the step needs and that was erased. */
  erasedOf(step: StepState): string | undefined {
    const digests =
      step.kind === 'call'
        ? [step.note_digest, ...digestsOfCall(this.lineage(step))]
        : step.kind === 'record'
          ? [step.input_digest, step.output_digest]
          : [step.question_digest, step.answer_digest];
    return digests.find((digest) => digest !== undefined && !this.recording.blobs.has(digest));
  }

  askOf(step: StepState): Ask {
    if (step.kind === 'record')
      return { kind: step.type, name: step.name, input: this.value(step.input_digest) };
    if (step.kind === 'question')
      return { kind: 'question', name: '', input: this.value(step.question_digest) };
    return {
      kind: 'call',
      name: step.tool,
      input: this.value(step.params_digest),
      note: this.value<JsonObject>(step.note_digest),
    };
  }

  /** As the step ended, or with `atOnce` as it stood when it had just been taken. */
  answerOf(step: StepState, atOnce = false): { status: string } {
    const { run_id } = this.run;
    const shown = (atOnce && this.opening.get(step.step_id)) || step;
    if (shown.kind === 'call') return callAnswer(run_id, this.lineage(shown), this);
    if (shown.kind === 'question') return questionAnswer(run_id, shown, this);
    const inherited = shown.type === 'call' || shown.type === 'question';
    return inherited
      ? Object.assign(this.value(shown.output_digest) as { status: string }, { run_id })
      : recordAnswer(run_id, shown, this);
  }

  /** A wait ends on `unknown`, so that is what the agent was first told, however it was settled later. */
  unknownAnswerOf(step: StepState): Call | undefined {
    if (step.kind !== 'call') return undefined;
    const lineage = this.lineage(step).map((each) => this.lost.get(each.step_id) ?? each) as Lineage;
    return lineage.at(-1)?.status === 'unknown' ? callAnswer(this.run.run_id, lineage, this) : undefined;
  }

  /** Whether the agent ran this call's tool, and may run it again. */
  isPure(step: StepState): boolean {
    if (step.kind !== 'call') return false;
    const { config_version, tool, answered, result_cut } = this.lineage(step).at(-1) as CallStep;
    const policy = this.archive.policy(config_version);
    return Boolean(answered && !result_cut && policy.tools.get(tool)?.spec.pure);
  }

  /** For a call that has no verdict to say so: whether the run's first configuration has the tool as a read. */
  isRead(tool: string): boolean {
    const version = this.run.config_version ?? 0;
    return (
      this.recording.configs.has(version) &&
      this.archive.policy(version).tools.get(tool)?.spec.action === 'read'
    );
  }

  /** The policy of the latest configuration that the run met. */
  get lastPolicy(): Policy {
    return this.archive.policy(Math.max(0, ...this.recording.configs.keys()));
  }

  /** The step that answers for this one: after an edit, its replacement. */
  latest(step: StepState): StepState {
    return step.kind === 'call' ? (this.lineage(step).at(-1) as CallStep) : step;
  }

  all(): StepState[] {
    return [...this.view.steps.values()].filter((step) => step !== undefined);
  }

  private lineage(step: CallStep) {
    return lineageOf(step.step_id, (id) =>
      id === step.step_id ? step : (this.view.steps.get(id) as CallStep),
    );
  }
}
