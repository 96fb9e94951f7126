import type { Json } from '@/lib/core/json';
import type { RunStatus } from '@/lib/core/vocabulary';
import type { Measure } from '@/lib/core/wire-suites';
import { sumOfCosts } from '@/lib/domain/models/cost';
import type { RunState } from '@/lib/domain/run/state';
import { type Side, sideFrom } from '@/lib/replay/compare/acts';
import { type Entry, type Turn, type TurnEntry, turnOf } from '@/lib/views/runs/conversation/entries';
import { Threads } from '@/lib/views/runs/conversation/threads';

/** What an attempt said and did, in the form in which runs are compared. Of each request it keeps only what is new. */
export class Transcript {
  ending: { status: RunStatus; output?: Json } = { status: 'running' };
  readonly used: Record<Measure, number> = { turns: 0, tokens: 0, cost: 0 };
  /** A model that had no price. */
  unpriced?: string;
  private readonly entries: Entry[] = [];
  private readonly threads = new Threads();

  private get turns(): TurnEntry[] {
    return this.entries.filter((entry) => entry.kind === 'turn');
  }

  get said(): string {
    const parts = this.turns.flatMap(({ parts }) => parts);
    return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n\n');
  }

  add<Added extends Entry>(entry: Added): Added {
    this.entries.push(entry);
    return entry;
  }

  addTurn(turn: Turn, input: Json | undefined, output: Json | undefined): TurnEntry {
    this.used.turns += 1;
    this.used.tokens += (turn.input_tokens ?? 0) + (turn.output_tokens ?? 0);
    this.used.cost = sumOfCosts(this.used.cost, turn.cost);
    if (turn.cost === undefined && turn.status !== 'failed') this.unpriced = turn.name;
    return this.add(turnOf(turn, input, output, this.threads));
  }

  side({ run_id, agent }: RunState, isRead: (tool: string) => boolean, duration_ms: number): Side {
    return sideFrom(this.entries, isRead, { ...this.ending, run_id, agent, duration_ms, unrecorded: true });
  }
}
