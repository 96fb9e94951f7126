/** A recorded step that the agent has not come to after this long is taken to be gone from its code. */
const PATIENCE_MS = 5_000;

/**
 * What parallel work does next can depend on which of its steps finished first. So that order is recorded, and an
 * agent that resumes or is replayed gets its answers in it.
 */
export class StepOrder {
  /** Recorded, and not yet handed over. A set keeps its order, and gives up any member at once. */
  private readonly ahead: Set<string>;
  private readonly underWay = new Map<string, { overlapped: boolean }>();
  private readonly ready = new Map<string, () => void>();
  private unsaved: string[] = [];
  private saving: Promise<void> = Promise.resolve();
  private patience?: NodeJS.Timeout;
  private advancing = false;

  constructor(
    recorded: string[],
    private readonly record: (stepIds: string[]) => Promise<unknown>,
  ) {
    this.ahead = new Set(recorded);
  }

  async around<Answer>(stepId: string, step: () => Promise<Answer>): Promise<Answer> {
    const [other] = this.underWay.values();
    if (other) other.overlapped = true;
    const mine = { overlapped: other !== undefined };
    const known = this.ahead.has(stepId);
    this.underWay.set(stepId, mine);
    try {
      await this.save();
      const answer = await step();
      if (this.ahead.size > 0 || this.advancing) await this.turnOf(stepId);
      if (mine.overlapped && !known) this.unsaved.push(stepId);
      return answer;
    } finally {
      this.underWay.delete(stepId);
      if (this.ready.size > 0) this.advanceSoon();
    }
  }

  /** Comes before anything that may follow from the order reaches the gate. */
  save(): Promise<void> {
    const write = async () => {
      const stepIds = [...this.unsaved];
      if (stepIds.length === 0) return;
      await this.record(stepIds);
      this.unsaved = this.unsaved.slice(stepIds.length);
    };
    return (this.saving = this.saving.then(write, write));
  }

  /** The agent has taken up its own state from this step, and will not come to those before it. */
  skipThrough(stepId: string): void {
    const all = [...this.ahead];
    const through = all.includes(stepId) ? all.indexOf(stepId) + 1 : all.length;
    for (const id of all.slice(0, through)) this.ahead.delete(id);
  }

  /** A fork has given this step's answer to a request with another id, so the agent will not come to it. */
  skip(stepId: string): void {
    this.ahead.delete(stepId);
  }

  private turnOf(stepId: string): Promise<void> {
    return new Promise((resolve) => {
      const twin = this.ready.get(stepId);
      this.ready.set(stepId, () => (twin?.(), resolve()));
      this.advanceSoon();
    });
  }

  // One answer for each turn of the event loop, so that what follows from it comes before the next.
  private advanceSoon(): void {
    if (this.advancing) return;
    this.advancing = true;
    setImmediate(() => {
      this.advancing = false;
      this.advance();
    });
  }

  private advance(): void {
    clearTimeout(this.patience);
    const [first] = this.ahead;
    const busy = first !== undefined && this.underWay.has(first);
    const next = busy ? first : [...this.ready.keys()].find((id) => !this.ahead.has(id));
    const release = next === undefined ? undefined : this.ready.get(next);
    if (next !== undefined && release) {
      this.ahead.delete(next);
      this.ready.delete(next);
      release();
      this.advanceSoon();
    } else if (!busy && this.ready.size > 0) {
      this.patience = setTimeout(() => this.giveUpOnAbsent(), PATIENCE_MS);
    }
  }

  private giveUpOnAbsent(): void {
    for (const id of this.ahead) {
      if (this.underWay.has(id)) break;
      this.ahead.delete(id);
    }
    this.advance();
  }
}
