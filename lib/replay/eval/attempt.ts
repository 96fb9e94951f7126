import type { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { USER } from '@/lib/core/vocabulary';
import {
  AskQuestion,
  type Call,
  FinishRun,
  OpenRun,
  ProposeCall,
  type Question,
  ReportOutcome,
} from '@/lib/core/wire';
import { AddRecord, type Recorded } from '@/lib/core/wire-records';
import { type Fault, MEASURES, type Verdict } from '@/lib/core/wire-suites';
import { costOf } from '@/lib/domain/models/cost';
import { agentToolsOf } from '@/lib/domain/policy/agent-tools';
import type { RunState } from '@/lib/domain/run/state';
import type { Side } from '@/lib/replay/compare/acts';
import type { AgentRequest } from '@/lib/replay/stand-in';
import type { Turn } from '@/lib/views/runs/conversation/entries';
import { AttemptCalls, NO_ANSWER } from './attempt-calls';
import type { Case } from './case';
import { Expectations } from './expectations';
import type { PolicyCheck } from './policy-check';
import { RecordedInputs, type Told } from './recorded-inputs';
import { isLack, verdictOn } from './report';
import { Transcript } from './transcript';

/** With no `max.turns`, a live model that goes round in circles is stopped here. */
const usualTurns = (recorded: number) => 3 * recorded + 50;

export interface Outcome {
  verdict: Verdict;
  /** The first difference comes first, and what the attempt lacked last. */
  faults: Fault[];
  held: number;
  side: Side;
}

/** Stands in for the gate while an agent, with its model live, takes on a case once. It reaches no target. */
export class Attempt {
  private readonly transcript = new Transcript();
  private readonly expectations: Expectations;
  private readonly calls: AttemptCalls;
  private readonly inputs: RecordedInputs;
  private readonly runs = new Map<string, RunState>();
  private readonly goals = new Map<string, string | undefined>();
  /** The answers to records and questions, by run and step. */
  private readonly answers = new Map<string, Recorded | Question>();
  /** The model calls that the SDK is making, and will record itself. */
  private readonly asking = new Set<string>();
  private readonly most;
  private modelError?: string;
  private hasCome = false;

  constructor(
    private readonly tested: Case,
    readonly policy: PolicyCheck,
  ) {
    this.expectations = new Expectations(tested.calls, tested.checks);
    this.calls = new AttemptCalls(this.expectations, policy, this.transcript);
    this.inputs = new RecordedInputs(tested);
    const turns = tested.runs.reduce((sum, { run }) => sum + (run.turns ?? 0), 0);
    this.most = { turns: usualTurns(turns), ...tested.checks.max };
  }

  get run(): RunState {
    return this.tested.root.run;
  }

  /** It throws the `GateError` that the agent is to get. */
  answer({ method, path, body = {} }: AgentRequest): unknown {
    this.hasCome = true;
    const [, top, runId, collection, stepId, action] = path.split('/').map(decodeURIComponent);
    if (top === 'tools') return { items: this.tools(), next_cursor: null };
    if (top !== 'runs') throw new GateError('not_found', 'There is no such route.');
    if (runId === undefined) return this.open(parseInput(OpenRun, body));
    const run = this.runOf(runId);
    if (collection === 'records') return this.record(run, parseInput(AddRecord, body), stepId === 'find');
    if (stepId !== undefined) {
      if (action === 'outcome') return this.calls.report(run, stepId, parseInput(ReportOutcome, body));
      return this.answers.get(`${run.run_id} ${stepId}`) ?? this.calls.answerOf(run, stepId);
    }
    switch (`${method} ${collection}`) {
      case 'GET resumption':
        return { goal: this.goalOf(run), order: [] };
      case 'POST calls':
        return this.call(parseInput(ProposeCall, body), run);
      case 'POST questions':
        return this.ask(parseInput(AskQuestion, body), run);
      case 'POST finish': {
        const ending = parseInput(FinishRun, body);
        if (run === this.run) this.transcript.ending = ending;
        return { run_id: run.run_id, status: ending.status };
      }
      default:
        throw new GateError('not_found', 'There is no such route.');
    }
  }

  tools(run = this.run) {
    this.hasCome = true;
    return agentToolsOf(this.policy.policy, run.context);
  }

  call(proposal: z.output<typeof ProposeCall>, run = this.run): Call {
    this.hasCome = true;
    return this.calls.propose(run, proposal, (tool) => this.tested.root.isRead(tool));
  }

  ask({ step_id, question, choices, ...asked }: z.output<typeof AskQuestion>, run = this.run): Question {
    return this.once(run, step_id, () => {
      const put = { question, choices, free_text: !choices || asked.free_text === true };
      const recorded = this.inputs.question(put);
      if (!recorded) this.lack('no_answer', 'ask_human', question);
      const { answer, answered_by } = recorded ?? {};
      const status = answer === undefined ? 'expired' : 'answered';
      this.transcript.add({ kind: 'question', step_id, question, status, answer });
      return { run_id: run.run_id, step_id, ...put, status, answer, answered_by, expires_at: run.started_at };
    });
  }

  /** Comes before each call of a model, which is what costs money. */
  admitTurn(): void {
    this.hasCome = true;
    const { used } = this.transcript;
    const spent = MEASURES.find((measure) => used[measure] >= (this.most[measure] ?? Infinity));
    if (!spent) return;
    this.over(spent);
    throw new GateError('forbidden', `This test allows no more ${spent}.`);
  }

  /** A turn that came through the proxy's routes. */
  relayed(turn: Omit<Turn, 'step_id'>, input: Json, output: Json): void {
    if (this.asking.size === 0)
      this.addTurn({ step_id: `turn-${this.transcript.used.turns + 1}`, ...turn }, input, output);
  }

  modelFailed(why: string): void {
    this.modelError = why;
  }

  /** Ask once the agent has stopped. `ofCommand` is what was wrong with how it stopped. */
  conclude(ofCommand: Fault[], duration_ms: number): Outcome {
    const { ending, said, used, unpriced } = this.transcript;
    for (const measure of MEASURES) if (used[measure] > (this.most[measure] ?? Infinity)) this.over(measure);
    const found = this.expectations.conclude(this.calls.faults, { output: ending.output ?? null, said });
    const all: Fault[] = [
      ...(this.hasCome ? found : [...ofCommand, { kind: 'silent' } as const]),
      ...(this.hasCome ? ofCommand : []),
      ...(this.most.cost && unpriced !== undefined ? [{ kind: 'unpriced', detail: unpriced } as const] : []),
      ...(this.modelError === undefined ? [] : [{ kind: 'no_model', detail: this.modelError } as const]),
    ];
    return {
      verdict: verdictOn(all),
      faults: [...all.filter((fault) => !isLack(fault)), ...all.filter(isLack)],
      held: this.calls.held,
      side: this.transcript.side(this.run, (tool) => this.tested.root.isRead(tool), duration_ms),
    };
  }

  /** The first run that the agent opens is the case's. One that it starts from there is judged in a recorded child's context. */
  private open({ run_id = `run-${this.runs.size}`, parent_run_id, goal }: z.output<typeof OpenRun>) {
    if (!this.runs.has(run_id)) {
      const children = this.tested.runs.slice(1);
      const like = children.find(({ brief }) => brief.goal === goal) ?? children[0];
      const isRoot = parent_run_id === undefined && ![...this.runs.values()].includes(this.run);
      this.runs.set(run_id, isRoot ? this.run : { ...(like?.run ?? this.run), run_id });
      if (!isRoot) this.goals.set(run_id, goal);
    }
    return { run_id: this.runOf(run_id).run_id, status: 'running' };
  }

  private goalOf(run: RunState): string | undefined {
    return run === this.run ? this.tested.root.brief.goal : this.goals.get(run.run_id);
  }

  private runOf(runId: string): RunState {
    const run = this.runs.get(runId) ?? (runId === this.run.run_id ? this.run : undefined);
    if (run) return run;
    throw new GateError('run_not_found', `There is no run "${runId}".`);
  }

  private record(run: RunState, record: z.output<typeof AddRecord>, onlyFinds: boolean): Recorded {
    const { step_id, type, name, input, output, failed, ...usage } = record;
    const key = `${run.run_id} ${step_id}`;
    if (type === 'model' && onlyFinds && !this.answers.has(key)) {
      this.admitTurn();
      this.asking.add(key);
      return { run_id: run.run_id, step_id, status: 'absent' };
    }
    return this.once(run, step_id, () => {
      const given: Told = { status: failed ? 'failed' : 'succeeded', output };
      this.asking.delete(key);
      if (type === 'model') this.addTurn({ step_id, name, status: given.status, ...usage }, input, output);
      const told = type === 'read' ? this.read(run, record) : this.inputs.read(type, name, input);
      return {
        run_id: run.run_id,
        step_id,
        ...given,
        ...(told && { status: told.status, output: told.output }),
      };
    });
  }

  private read(run: RunState, { step_id, name, input }: z.output<typeof AddRecord>): Told {
    if (name === 'tools' && input === undefined)
      return { status: 'succeeded', output: this.tools(run) as Json };
    if (name === USER) return this.inputs.userTurn() ?? this.lack('no_turns', name);
    const told = this.inputs.read('read', name, input) ?? this.lack('no_answer', name, input);
    this.transcript.add({
      kind: 'call',
      step_id,
      tool: name,
      action: 'read',
      status: told.status,
      params: input,
      result: told.output,
    });
    return told;
  }

  private addTurn(turn: Turn, input: Json | undefined, output: Json | undefined): void {
    const cost = costOf(this.policy.policy.contexts.get(this.run.context)?.spec ?? {}, turn.name, turn);
    const { failed, error } = this.transcript.addTurn({ ...turn, cost }, input, output);
    this.modelError = failed && (error ?? '');
  }

  private once<Answer extends Recorded | Question>(
    run: RunState,
    stepId: string,
    work: () => Answer,
  ): Answer {
    const key = `${run.run_id} ${stepId}`;
    if (!this.answers.has(key)) this.answers.set(key, work());
    return this.answers.get(key) as Answer;
  }

  private lack(kind: Fault['kind'], tool: string, got?: Json): Told {
    this.calls.faults.push({ kind, tool, got });
    return { status: 'failed', output: { name: 'Error', message: NO_ANSWER } };
  }

  private over(measure: (typeof MEASURES)[number]): void {
    const { faults } = this.calls;
    if (!faults.some(({ kind, detail }) => kind === 'over' && detail === measure))
      faults.push({
        kind: 'over',
        detail: measure,
        wanted: this.most[measure],
        got: this.transcript.used[measure],
      });
  }
}
