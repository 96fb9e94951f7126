import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { AskQuestion, FinishRun, OpenRun, ProposeCall, ReportOutcome } from '@/lib/core/wire';
import { AddRecord, Recorded } from '@/lib/core/wire-records';
import { isModelAnswer, type ModelAnswer } from '@/lib/domain/models/answer';
import { bodyOf, type ModelRequest, subjectOf } from '@/lib/domain/models/request';
import type { AgentReport } from './agent-report';
import { RecordedSteps } from './recorded-steps';
import type { Recording } from './recording';
import { ReplayedRun } from './replayed-run';

export interface AgentRequest {
  method: string;
  /** Under `/api/v1`. */
  path: string;
  body?: unknown;
  waits: boolean;
}

/** Answers the agents' API from the recordings of a run and its descendants. It reaches nothing. */
export class StandIn {
  private readonly root: ReplayedRun;
  private readonly descendants: ReplayedRun[];
  /** By the recorded id, and by the id that the agent proposed. */
  private readonly opened = new Map<string, ReplayedRun>();

  constructor(root: Recording, descendants: Recording[] = []) {
    const replay = (recording: Recording) => new ReplayedRun(new RecordedSteps(recording));
    this.root = replay(root);
    this.descendants = descendants.map(replay);
  }

  /** It throws the `GateError` that the agent is to get. */
  answer({ method, path, body = {}, waits }: AgentRequest): unknown {
    const [, top, runId, collection, stepId, action] = path.split('/').map(decodeURIComponent);
    if (top !== 'runs')
      throw new GateError('not_found', 'A replay answers only within a run. For the tools, use run.tools().');
    if (runId === undefined) return this.open(body);
    const run = this.opened.get(runId);
    if (!run) throw new GateError('run_not_found', `There is no run "${runId}".`);
    if (collection === 'records') return record(run, body);
    if (stepId !== undefined) {
      return action === 'outcome'
        ? run.outcome(stepId, parseInput(ReportOutcome, body))
        : run.settled(run.known(stepId));
    }
    switch (`${method} ${collection}`) {
      case 'GET resumption':
        return run.resumption();
      case 'POST calls':
        return call(run, body, waits);
      case 'POST questions':
        return question(run, body, waits);
      case 'POST finish':
        return run.finish(parseInput(FinishRun, body));
      default:
        throw new GateError('not_found', 'There is no such route.');
    }
  }

  /** Answers the model proxy's routes. With no run named, it is the one being replayed. */
  answerModel(request: ModelRequest, headers: Headers): ModelAnswer {
    const { type: kind, name, input } = subjectOf(request, bodyOf(request));
    const run = this.opened.get(headers.get('trisluice-run') ?? '') ?? this.root;
    if (kind === 'model') run.opened = true;
    const step = kind === 'model' ? run.takeLike({ kind, name, input }) : run.lookUp({ kind, name, input });
    const { output } = run.settled(step) as Recorded;
    if (!isModelAnswer(output)) return run.lack('its answer did not come through the proxy', step.step_id);
    return output.cut ? run.lack('its answer was too long to be stored whole', step.step_id) : output;
  }

  /** The root's first. A descendant that the agent never opened shows as stopped before its first step. */
  reports(): AgentReport[] {
    return [this.root, ...this.descendants].map((run) => run.report());
  }

  private open(body: unknown) {
    const { run_id = '', parent_run_id, goal, env } = parseInput(OpenRun, body);
    const run =
      this.opened.get(run_id) ?? (this.root.opened ? this.childFor(run_id, parent_run_id, goal) : this.root);
    for (const id of [run_id, run.recorded.run.run_id].filter(Boolean)) this.opened.set(id, run);
    return run.open(env);
  }

  private childFor(runId: string, parentId: string | undefined, goal: string | undefined): ReplayedRun {
    const parent = this.opened.get(parentId ?? '')?.recorded.run.run_id;
    const children = this.descendants.filter(
      ({ opened, recorded }) => !opened && recorded.run.parent_run_id === parent,
    );
    return (
      children.find(({ recorded }) => recorded.run.run_id === runId) ??
      children.find(({ recorded }) => recorded.brief.goal === goal) ??
      this.root.lack(
        `the agent opened another run${goal ? `, for "${goal}",` : ''} and no recording of it was given`,
      )
    );
  }
}

function record(run: ReplayedRun, body: unknown) {
  const { step_id, type, name, input, output } = parseInput(AddRecord, body);
  if (type === 'order') return { run_id: run.recorded.run.run_id, step_id, status: 'succeeded', output };
  return run.settled(run.take(step_id, { kind: type, name, input }));
}

function call(run: ReplayedRun, body: unknown, waits: boolean) {
  const { step_id, tool, params, claim_id, ...note } = parseInput(ProposeCall, body);
  const step = run.take(step_id, {
    kind: 'call',
    name: tool,
    input: params,
    note: Object.keys(note).length > 0 ? note : undefined,
  });
  if (claim_id && run.recorded.isPure(step))
    return { ...run.settled(step), status: 'executing', claimed: true, result: undefined };
  const opening = run.recorded.answerOf(step, true);
  if (!waits && !(claim_id && opening.status === 'executing')) return opening;
  return run.recorded.unknownAnswerOf(step) ?? run.settled(step);
}

function question(run: ReplayedRun, body: unknown, waits: boolean) {
  const { step_id, question, choices, free_text } = parseInput(AskQuestion, body);
  const input = { question, ...(choices && { choices }), free_text: !choices || free_text === true };
  const step = run.take(step_id, { kind: 'question', name: '', input });
  return waits ? run.settled(step) : run.recorded.answerOf(step, true);
}
