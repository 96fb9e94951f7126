/** So many things at once, first come first served. The size can change while they run. */
export class Slots {
  private busy = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private size: number) {}

  async take(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
  }

  give(): void {
    this.busy -= 1;
    this.admit();
  }

  resize(size: number): void {
    this.size = size;
    this.admit();
  }

  private admit(): void {
    for (; this.busy < this.size && this.waiting.length > 0; this.busy += 1) this.waiting.shift()?.();
  }
}
