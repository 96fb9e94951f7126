import type { IncidentParts } from '@/lib/core/wire-incidents';
import { digestOf } from '@/lib/core/hash';
import type { Json, JsonObject } from '@/lib/core/json';
import type { RunStatus } from '@/lib/core/vocabulary';
import type { AgentTool, List, Question, Call as WireCall } from '@/lib/core/wire';
import type { Resumption } from '@/lib/core/wire-records';
import { exactJson } from './exact-json';
import { recordable, Recorder, type Subject, valueOf } from './recorder';
import { runLocally } from './run-locally';
import { Step } from './step';
import { StepIds } from './step-ids';
import { StepOrder } from './step-order';
import type { Transport } from './transport';
import type {
  Abortable,
  AskOptions,
  Call,
  CallOptions,
  GatedTool,
  LocalTool,
  OnQuestion,
  RecordOptions,
  StepOptions,
  WaitOptions,
} from './types';

const AFTERMATH_POLL_MS = 1_000;

/** One piece of an agent's work. Get one from `Trisluice.openRun`. */
export class Run {
  readonly run_id: string;
  /** As of `openRun` or `finish`. A run that is resumed may already have ended. */
  status: RunStatus;
  /** As it was given when the run first opened. */
  readonly goal: string | undefined;
  /** Answers approvers' questions about any call of this run, also those that an adapter makes. */
  onQuestion?: OnQuestion;
  readonly #transport: Transport;
  readonly #recorder: Recorder;
  readonly #order: StepOrder;
  readonly #savedState: Resumption['state'];
  readonly #path: string;
  readonly #stepIds: StepIds;

  constructor(transport: Transport, opened: { run_id: string; status: RunStatus }, past: Resumption) {
    this.goal = past.goal;
    this.#savedState = past.state;
    this.#stepIds = new StepIds(past.step_salt);
    this.run_id = opened.run_id;
    this.status = opened.status;
    this.#transport = transport;
    this.#path = `/runs/${encodeURIComponent(opened.run_id)}`;
    this.#recorder = new Recorder(transport, this.#path);
    this.#order = new StepOrder(past.order, (output) =>
      this.#recorder.add(`order:${digestOf(output).slice(0, 16)}`, { type: 'order', name: '' }, { output }),
    );
  }

  /** Proposes a call of a tool that the gate executes, and waits for how it ends, through any approval. */
  async call<Result = Json>(
    tool: string,
    params: object = {},
    options: CallOptions = {},
  ): Promise<Call<Result>> {
    const proposal = proposalOf(tool, params, options);
    const work = async (step: Step<WireCall>) => step.settle(await step.open(proposal));
    return (await this.#step('calls', tool, proposal.params, options, work)) as Call<Result>;
  }

  /** Comes back to a call that was made earlier, such as one that `wait` left pending. */
  async getCall<Result = Json>(step_id: string, options: WaitOptions = {}): Promise<Call<Result>> {
    const step = new Step<WireCall>(
      this.#transport,
      `${this.#path}/calls`,
      step_id,
      this.#answering(options),
    );
    return (await step.settle(await step.read())) as Call<Result>;
  }

  /** Withdraws a call that has not been sent, and closes its request for approval. */
  async cancel(step_id: string, { signal }: Abortable = {}): Promise<Call> {
    const step = new Step<WireCall>(this.#transport, `${this.#path}/calls`, step_id, {});
    return (await step.post('cancel', {}, signal)) as Call;
  }

  /** Puts a local function behind the gate, as the tool of this name whose executor is `agent`. */
  wrap<Params extends object, Result>(
    tool: string,
    local: LocalTool<Params, Result>,
  ): GatedTool<Params, Result> {
    return async (params, options = {}) => {
      const proposal = proposalOf(tool, params, options);
      const work = (step: Step<WireCall>) =>
        runLocally(step, proposal, local as LocalTool<JsonObject, unknown>);
      return (await this.#step('calls', tool, proposal.params, options, work)) as Call<Result>;
    };
  }

  /** Asks a person, and waits for the answer. */
  async ask(question: string, options: AskOptions = {}): Promise<Question> {
    const { choices, free_text, timeout_minutes } = options;
    const asked = exactJson({ question, choices, free_text });
    const work = async (step: Step<Question>) => step.settle(await step.open({ ...asked, timeout_minutes }));
    return this.#step('questions', 'question', asked, options, work);
  }

  /** Reads something from outside, once. On resuming and in replay the recorded value comes back, as JSON. */
  record<Value>(
    name: string,
    input: unknown,
    read: () => Value | Promise<Value>,
    options: RecordOptions<Value> = {},
  ): Promise<Value> {
    return this.#once({ type: 'read', name, input: recordable(input) }, read, options);
  }

  /** The same for a call of a model, which counts as a turn. `trisluice/ai` does this for the Vercel AI SDK. */
  model<Value>(
    name: string,
    request: unknown,
    ask: () => Value | Promise<Value>,
    options: RecordOptions<Value> = {},
  ): Promise<Value> {
    return this.#once({ type: 'model', name, input: recordable(request) }, ask, options);
  }

  /** Records a part of this run's incident, for the Incidents page. The alert comes first. */
  async incident<Part extends keyof IncidentParts>(part: Part, content: IncidentParts[Part]): Promise<void> {
    const subject = { type: 'incident', name: part, input: exactJson(content) } as const;
    await this.#under('incident', subject, undefined, (id) => this.#recorder.add(id, subject, {}));
  }

  /**
   * Waits for what follows a call: until an unknown outcome is settled or left to a person, and until its
   * observation has a verdict.
   */
  async aftermath<Result = Json>(
    call: Pick<Call, 'step_id'>,
    options: WaitOptions = {},
  ): Promise<Call<Result>> {
    const step = new Step<WireCall>(this.#transport, `${this.#path}/calls`, call.step_id, options);
    for (;;) {
      const now = await step.settle(await step.read());
      const goesOn = now.reconciling || (now.observation && !now.observation.verdict);
      if (!goesOn || !(await step.pause(AFTERMATH_POLL_MS))) return now as Call<Result>;
    }
  }

  /** The context's tools, as they were when this run first asked. */
  tools({ signal }: Abortable = {}): Promise<AgentTool[]> {
    const list = async () =>
      (await this.#transport<List<AgentTool>>({ method: 'GET', path: '/tools', signal })).items;
    return this.record('tools', undefined, list, { signal });
  }

  /** The time, recorded. Give each branch of parallel work a `label` of its own. */
  async now(label = ''): Promise<Date> {
    return new Date(await this.#value({ type: 'clock', name: label }, new Date().toISOString()));
  }

  /** A number in [0, 1), recorded. */
  random(label = ''): Promise<number> {
    return this.#value({ type: 'random', name: label }, Math.random());
  }

  /** Records a point that `restoreState` can start from. No other step may be under way. */
  async saveState(state: unknown, { signal }: Abortable = {}): Promise<void> {
    const id = this.#stepIds.nextState;
    const fields = exactJson({ output: state ?? null });
    await this.#order.around(id, () => this.#recorder.add(id, { type: 'state', name: '' }, fields, signal));
    this.#stepIds.startAfter(id);
  }

  /** The state that was last saved, if any. The agent must go on from just after that `saveState`. */
  restoreState<State = Json>(): State | undefined {
    if (!this.#savedState) return undefined;
    this.#stepIds.startAfter(this.#savedState.step_id);
    this.#order.skipThrough(this.#savedState.step_id);
    return this.#savedState.output as State;
  }

  /** A hash for a `step_id` of your own that is made from content. Once that is erased, it confirms no guess. */
  hashForStepId(...parts: unknown[]): string {
    return this.#stepIds.hashOf(parts).slice(0, 24);
  }

  /** Ends the run. Calls and questions that still wait are cancelled. */
  async finish(
    status: 'completed' | 'failed' | 'cancelled',
    output?: unknown,
    { signal }: Abortable = {},
  ): Promise<RunStatus> {
    const request = { path: `${this.#path}/finish`, body: exactJson({ status, output }), signal };
    await this.#order.save();
    this.status = (await this.#transport<{ status: RunStatus }>({ method: 'POST', ...request })).status;
    return this.status;
  }

  #step<State extends { status: string }>(
    collection: 'calls' | 'questions',
    name: string,
    input: object,
    options: StepOptions,
    work: (step: Step<State>) => Promise<State>,
  ): Promise<State> {
    return this.#under(name, input, options.step_id, (id) =>
      work(new Step(this.#transport, `${this.#path}/${collection}`, id, this.#answering(options))),
    );
  }

  #answering(options: WaitOptions): WaitOptions {
    return { ...options, onQuestion: options.onQuestion ?? this.onQuestion };
  }

  async #once<Value>(subject: Subject, work: () => Value | Promise<Value>, options: RecordOptions<Value>) {
    const once = async (id: string) => {
      const recorded = await this.#recorder.once(id, subject, work, options);
      if (recorded.step_id !== id) this.#order.skip(recorded.step_id);
      return recorded;
    };
    const label = subject.type === 'model' ? 'model' : subject.name;
    return valueOf(await this.#under(label, [JSON.stringify(subject)], options.step_id, once), options);
  }

  async #value<Value>(subject: Subject, output: Value): Promise<Value> {
    const add = (id: string) => this.#recorder.add(id, subject, { output });
    return valueOf(await this.#under(subject.type, subject, undefined, add));
  }

  #under<Answer>(
    name: string,
    input: object,
    stepId: string | undefined,
    work: (id: string) => Promise<Answer>,
  ) {
    const inOrder = (id: string) => this.#order.around(id, () => work(id));
    return stepId === undefined ? this.#stepIds.within(name, input, inOrder) : inOrder(stepId);
  }
}

function proposalOf(tool: string, params: object, options: CallOptions) {
  const { reason, evidence, suggested_params, require_approval, cwd } = options;
  const stepIds = evidence?.map((step) => (typeof step === 'string' ? step : step.step_id));
  return exactJson({
    tool,
    params,
    reason,
    evidence: stepIds,
    suggested_params,
    require_approval: require_approval || undefined,
    cwd,
  });
}
