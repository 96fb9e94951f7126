import type { Json, JsonObject } from '@/lib/core/json';
import type { RunStatus } from '@/lib/core/vocabulary';
import type { Question, Call as WireCall } from '@/lib/core/wire';
import { exactJson } from './exact-json';
import { runLocally } from './run-locally';
import { Step } from './step';
import { StepIds } from './step-ids';
import type { Transport } from './transport';
import type {
  Abortable,
  AskOptions,
  Call,
  CallOptions,
  GatedTool,
  LocalTool,
  StepOptions,
  WaitOptions,
} from './types';

/** One piece of an agent's work. Get one from `Trisluice.openRun`. */
export class Run {
  readonly run_id: string;
  /** As of `openRun` or `finish`. A run that is resumed may already have ended. */
  status: RunStatus;
  readonly #transport: Transport;
  readonly #path: string;
  readonly #stepIds = new StepIds();

  constructor(transport: Transport, opened: { run_id: string; status: RunStatus }) {
    this.run_id = opened.run_id;
    this.status = opened.status;
    this.#transport = transport;
    this.#path = `/runs/${encodeURIComponent(opened.run_id)}`;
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
    const step = new Step<WireCall>(this.#transport, `${this.#path}/calls`, step_id, options);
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

  /** Ends the run. Calls and questions that still wait are cancelled. */
  async finish(
    status: 'completed' | 'failed' | 'cancelled',
    output?: unknown,
    { signal }: Abortable = {},
  ): Promise<RunStatus> {
    const request = { path: `${this.#path}/finish`, body: exactJson({ status, output }), signal };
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
    const under = (id: string) => work(new Step(this.#transport, `${this.#path}/${collection}`, id, options));
    return options.step_id === undefined ? this.#stepIds.within(name, input, under) : under(options.step_id);
  }
}

function proposalOf(tool: string, params: object, { reason, evidence, suggested_params }: CallOptions) {
  const stepIds = evidence?.map((step) => (typeof step === 'string' ? step : step.step_id));
  return exactJson({ tool, params, reason, evidence: stepIds, suggested_params });
}
