/** A server can answer between the two halves of a double press. */
const ECHO_MS = 500;

const textOf = (input: unknown) =>
  JSON.stringify([input], (_, value: unknown) => {
    if (value instanceof FormData) return [...value];
    return value instanceof File ? [value.name, value.size, value.lastModified] : value;
  });

/** Turns away a press while another is at work, and one that repeats what has just succeeded. It needs no drawing in between. */
export class PressGuard {
  private last?: { done?: string };

  /** A failure is for the caller's own state to show, and may be tried again at once. */
  async admit(input: unknown, work: () => Promise<unknown>): Promise<void> {
    const text = textOf(input);
    if (this.last && (this.last.done ?? text) === text) return;
    const press: { done?: string } = (this.last = {});
    const release = () => this.last === press && this.reset();
    try {
      await work();
      press.done = text;
      setTimeout(release, ECHO_MS);
    } catch {
      release();
    }
  }

  reset(): void {
    this.last = undefined;
  }
}
