import { setTimeout as sleep } from 'node:timers/promises';
import { Sink, type Batch } from './sink';
import { Slots } from './slots';

export const PARTITIONS = 6;
const TICK_MS = 100;
const BATCH_RECORDS = 25;
const MS_A_RECORD = 2;
const RETRY_MS = 60;
/** A write that takes longer is sent again, though the sink may yet store it. */
const WRITE_TIMEOUT_MS = 5_000;
const LOG_LINES = 200;

/** Running totals, measured as the work is done. */
export interface Counters {
  records_in: number;
  records_out: number;
  sink_writes: number;
  sink_write_seconds: number;
  sink_errors: number;
  sink_retries: number;
  sink_timeouts: number;
  /** These two are the mean over the partitions' readers. */
  backpressure_seconds: number;
  cpu_wait_seconds: number;
  duplicates: number;
}

/** A producer, its partitions, a reader for each, and a pool of writers in front of the sink. */
export class Stream {
  readonly sink = new Sink();
  readonly log: { at: string; line: string }[] = [];
  /** Each partition's share of the input. */
  shares: number[] = Array.from({ length: PARTITIONS }, () => 1 / PARTITIONS);
  private readonly partitions = this.shares.map(() => ({ produced: 0, read: 0, stored: 0 }));
  private readonly totals = {
    sink_writes: 0,
    sink_write_seconds: 0,
    sink_errors: 0,
    sink_retries: 0,
    sink_timeouts: 0,
    backpressure_seconds: 0,
    cpu_wait_seconds: 0,
  };
  private readonly cpu = new Slots(PARTITIONS);
  private readonly writers: Slots;
  private running = true;

  constructor(
    /** Records a second. */
    public rate: number,
    concurrency: number,
  ) {
    this.writers = new Slots(concurrency);
    void this.produce();
    this.partitions.forEach((_, partition) => void this.consume(partition));
  }

  get lag(): number[] {
    return this.partitions.map(({ produced, stored }) => Math.floor(produced) - stored);
  }

  get counters(): Counters {
    const total = (key: 'produced' | 'stored') =>
      this.partitions.reduce((sum, each) => sum + Math.floor(each[key]), 0);
    return {
      ...this.totals,
      records_in: total('produced'),
      records_out: total('stored'),
      duplicates: this.sink.duplicates,
    };
  }

  setConcurrency(concurrency: number): void {
    this.writers.resize(concurrency);
  }

  /** Another tenant of the machine, which takes a turn on the processors again and again. */
  async addNeighbour(holdMs: number): Promise<void> {
    while (this.running) {
      await this.cpu.take();
      await sleep(holdMs);
      this.cpu.give();
    }
  }

  say(line: string): void {
    if (this.log.push({ at: new Date().toISOString(), line }) > LOG_LINES) this.log.shift();
  }

  stop(): void {
    this.running = false;
  }

  private async produce(): Promise<void> {
    for (let last = performance.now(); this.running;) {
      await sleep(TICK_MS);
      const seconds = (performance.now() - last) / 1000;
      last = performance.now();
      this.partitions.forEach((each, at) => (each.produced += this.rate * seconds * (this.shares[at] ?? 0)));
    }
  }

  private async consume(partition: number): Promise<void> {
    const offsets = this.partitions[partition];
    while (this.running && offsets) {
      const size = Math.min(BATCH_RECORDS, Math.floor(offsets.produced) - offsets.read);
      if (size === 0) {
        await sleep(TICK_MS / 2);
        continue;
      }
      const batch = { partition, offset: offsets.read, size };
      offsets.read += size;
      await this.waitFor(this.cpu, 'cpu_wait_seconds');
      await sleep(size * MS_A_RECORD);
      this.cpu.give();
      await this.waitFor(this.writers, 'backpressure_seconds');
      void this.deliver(batch).then(() => {
        offsets.stored += size;
        this.writers.give();
      });
    }
  }

  private async waitFor(slots: Slots, counter: 'cpu_wait_seconds' | 'backpressure_seconds'): Promise<void> {
    const began = performance.now();
    await slots.take();
    this.totals[counter] += (performance.now() - began) / 1000 / PARTITIONS;
  }

  private async deliver(batch: Batch): Promise<void> {
    for (let attempt = 1; this.running; attempt++) {
      const began = performance.now();
      const answer = await Promise.race([
        this.sink.write(batch),
        sleep(WRITE_TIMEOUT_MS, 'timeout', { ref: false }),
      ]);
      if (answer === 'stored') {
        this.totals.sink_writes += 1;
        this.totals.sink_write_seconds += (performance.now() - began) / 1000;
        return;
      }
      this.totals[answer === 'timeout' ? 'sink_timeouts' : 'sink_errors'] += 1;
      if (attempt % 25 === 0)
        this.say(`WARN partition ${batch.partition}: write ${answer}, attempt ${attempt}`);
      await sleep(RETRY_MS);
      this.totals.sink_retries += 1;
    }
  }
}
