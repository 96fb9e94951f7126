import type { Json } from '@/lib/core/json';
import { sameValue } from '@/lib/core/values';
import { USER } from '@/lib/core/vocabulary';
import type { Question } from '@/lib/core/wire';
import type { StepState } from '@/lib/domain/run/state';
import type { Ask, RecordedSteps } from '@/lib/replay/recorded-steps';
import { entryOf } from '@/lib/views/runs/conversation/entries';
import { Threads } from '@/lib/views/runs/conversation/threads';
import type { Case } from './case';

export interface Told {
  status: 'succeeded' | 'failed';
  output?: Json;
}

type Input = Ask & { answer: unknown };

/** What the user said in each of the model's requests, for a run that did not record it by itself. */
function userTurnsIn(run: RecordedSteps): string[] {
  const threads = new Threads();
  const turns = [...run.own.values()].flatMap((step) => {
    const entry = entryOf(step, run, threads);
    if (entry?.kind !== 'turn') return [];
    return (
      entry.heard.flatMap((part) => (part.role === 'user' && 'text' in part ? part.text : [])).join('\n\n') ||
      []
    );
  });
  return turns[0] === run.brief.goal ? turns.slice(1) : turns;
}

/** The fork's copies of questions are records. Model calls are asked anew, and calls are the case's expectations. */
const isInput = (step: StepState) =>
  step.kind === 'question' ||
  (step.kind === 'record' && ['read', 'clock', 'random', 'question'].includes(step.type));

/** Everything that a recorded agent was told outside its calls, for one attempt to take in any order. */
export class RecordedInputs {
  private readonly inputs: Input[];
  private readonly taken = new Set<Input>();

  constructor(private readonly tested: Case) {
    this.inputs = tested.runs.flatMap((run) =>
      [...run.own.values()]
        .filter(isInput)
        .map((step) => ({ ...run.askOf(step), answer: run.answerOf(step) })),
    );
  }

  /** Each of its recorded answers in turn, and then the last again. */
  read(kind: string, name: string, input?: Json): Told | undefined {
    const alike = this.named(kind, name).filter((each) => sameValue(each.input, input));
    return (this.take(alike) ?? alike.at(-1))?.answer as Told | undefined;
  }

  /** In order, whatever the agent said before it. After those that come from the model's requests there is one `null`. */
  userTurn(): Told | undefined {
    if (this.named('read', USER).length === 0) {
      const said = [...userTurnsIn(this.tested.root), null];
      this.inputs.push(
        ...said.map((output) => ({ kind: 'read', name: USER, answer: { status: 'succeeded', output } })),
      );
    }
    return this.take(this.named('read', USER))?.answer as Told | undefined;
  }

  /** A model seldom words a question twice alike, so it may get the next recorded answer, if that is one that it offers. */
  question({
    question,
    choices,
    free_text,
  }: Pick<Question, 'question' | 'choices' | 'free_text'>): Question | undefined {
    const answerOf = ({ answer }: Input) => answer as Question;
    const possible = this.inputs.filter((each) => {
      if (each.kind !== 'question') return false;
      const { answer } = answerOf(each);
      return free_text || answer === undefined || choices?.includes(answer);
    });
    const found =
      this.take(possible.filter((each) => answerOf(each).question === question)) ?? this.take(possible);
    return found && answerOf(found);
  }

  private named(kind: string, name: string): Input[] {
    return this.inputs.filter((each) => each.kind === kind && each.name === name);
  }

  private take(inputs: Input[]): Input | undefined {
    const next = inputs.find((each) => !this.taken.has(each));
    if (next) this.taken.add(next);
    return next;
  }
}
