import type { Database } from '@/lib/db/database';
import type { Append } from './append';
import { appendQuery } from './append-sql';
import type { Clock } from './clock';

const BATCH_APPENDS = 64;
const BATCH_BYTES = 1024 * 1024;
/** One batch fills while another commits. */
const BATCHES_IN_FLIGHT = 2;
/** A unique index refused a row, or the server broke a deadlock: another append got there first. */
const LOST_RACE = ['23505', '40P01'];

interface Waiting {
  append: Append;
  resolve(appended: boolean | Promise<boolean>): void;
}

/** The only writer of runs' events. Appends that arrive together share a commit. */
export class Log {
  private readonly queue: Waiting[] = [];
  private inFlight = 0;
  private scheduled = false;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /**
   * True once committed, and false if the head or a guard had moved. If it throws, the append may or may not
   * have committed, and nothing may be sent on the strength of it. A run has one append under way at a time.
   */
  append(append: Append): Promise<boolean> {
    return new Promise((resolve) => {
      this.queue.push({ append, resolve });
      this.schedule();
    });
  }

  private schedule(): void {
    if (this.scheduled || this.inFlight >= BATCHES_IN_FLIGHT || this.queue.length === 0) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      this.inFlight += 1;
      void this.commit(this.takeBatch()).finally(() => {
        this.inFlight -= 1;
        this.schedule();
      });
      this.schedule();
    });
  }

  private takeBatch(): Waiting[] {
    let bytes = 0;
    const full = this.queue.findIndex(({ append }, position) => {
      for (const blob of append.rows.blobs) bytes += blob.content?.length ?? 0;
      return position > 0 && (position >= BATCH_APPENDS || bytes > BATCH_BYTES);
    });
    return this.queue.splice(0, full === -1 ? this.queue.length : full);
  }

  private async commit(batch: Waiting[]): Promise<void> {
    try {
      const made = await this.write(batch.map(({ append }) => append));
      batch.forEach(({ resolve }, position) => resolve(made.has(position)));
    } catch {
      for (const { append, resolve } of batch) resolve(this.commitAlone(append));
    }
  }

  /** The failed batch may have committed with only its answer lost, so a head that has moved may be our own. */
  private async commitAlone(append: Append): Promise<boolean> {
    try {
      if ((await this.write([append])).size > 0) return true;
    } catch (error) {
      if (!LOST_RACE.includes((error as { code?: string }).code ?? '')) throw error;
    }
    const { tenant_id, stream_id, to } = append;
    const { rows } = await this.db.pool.query(
      'SELECT 1 FROM events WHERE tenant_id = $1 AND stream_id = $2 AND seq = $3 AND hash = $4',
      [tenant_id, stream_id, to.seq, to.head],
    );
    return rows.length > 0;
  }

  private async write(appends: Append[]): Promise<Set<number>> {
    const { rows } = await this.db.pool.query<{ n: number }>(appendQuery(appends, this.clock));
    return new Set(rows.map(({ n }) => n));
  }
}
