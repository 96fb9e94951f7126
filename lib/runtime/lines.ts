/** Lets this node's work on one thing take turns, in order of arrival. It saves lost races, and safety never rests on it. */
export class Lines {
  private readonly last = new Map<string, Promise<void>>();

  /** Resolves, when the turn has come, to what ends it. That may be called more than once. */
  async join(key: string): Promise<() => void> {
    const ahead = this.last.get(key);
    let end!: () => void;
    const own = new Promise<void>((resolve) => (end = resolve));
    this.last.set(key, own);
    if (ahead) await ahead;
    return () => {
      if (this.last.get(key) === own) this.last.delete(key);
      end();
    };
  }
}
