import type { Database } from '@/lib/db/database';
import type { Append } from './append';
import { type Appended, appendQuery } from './append-sql';
import type { Clock } from './clock';
import { canJoin, joinAppends } from './join-appends';

const BATCH_APPENDS = 64;
const BATCH_BYTES = 1024 * 1024;
/** One batch fills while another commits. */
const BATCHES_IN_FLIGHT = 2;
/** Each statement has a cost of its own, so this many streams or fewer are not split over two. */
const SMALLEST_SHARE = 8;
/** A unique index refused a row, or the server broke a deadlock: another append got there first. */
const LOST_RACE = ['23505', '40P01'];

interface Waiting {
  stream: string;
  append: Append;
  resolve(appended: boolean | Promise<boolean>): void;
}

/** One stream's appends in a batch. */
interface Stretch {
  joined: Append;
  members: Waiting[];
}

/** The only writer of runs' events. Appends that arrive together share a commit. */
export class Log {
  private queue: Waiting[] = [];
  private readonly committing = new Set<string>();
  private inFlight = 0;
  private scheduled = false;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /**
   * True once committed, and false if the head or a guard had moved. If it throws, the append may or may not
   * have committed, and nothing may be sent on the strength of it. A run's appends are tried in the order given.
   */
  append(append: Append): Promise<boolean> {
    return new Promise((resolve) => {
      this.queue.push({ stream: `${append.tenant_id} ${append.stream_id}`, append, resolve });
      this.schedule();
    });
  }

  private schedule(): void {
    if (this.scheduled || this.inFlight >= BATCHES_IN_FLIGHT || this.queue.length === 0) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      const batch = this.takeBatch();
      if (batch.size === 0) return;
      this.inFlight += 1;
      for (const stream of batch.keys()) this.committing.add(stream);
      void this.commit([...batch.values()]).finally(() => {
        this.inFlight -= 1;
        for (const stream of batch.keys()) this.committing.delete(stream);
        this.schedule();
      });
      this.schedule();
    });
  }

  private takeBatch(): Map<string, Stretch> {
    const batch = new Map<string, Stretch>();
    const passedOver = new Set(this.committing);
    // Were all callers in one batch, the node and the store would each wait while the other worked.
    const callers = this.committing.size + new Set(this.queue.map(({ stream }) => stream)).size;
    const mostStreams = Math.max(SMALLEST_SHARE, callers / BATCHES_IN_FLIGHT);
    let [count, bytes] = [0, 0];
    this.queue = this.queue.filter((waiting) => {
      const { stream, append } = waiting;
      if (count >= BATCH_APPENDS || passedOver.has(stream)) return true;
      const size = append.rows.blobs.reduce((sum, { content }) => sum + (content?.length ?? 0), 0);
      const stretch = batch.get(stream);
      const fits = stretch ? canJoin(stretch.joined, append) : batch.size < mostStreams;
      if (!fits || (count > 0 && bytes + size > BATCH_BYTES)) {
        passedOver.add(stream);
        return true;
      }
      const joined = stretch ? joinAppends(stretch.joined, append) : append;
      batch.set(stream, { joined, members: [...(stretch?.members ?? []), waiting] });
      [count, bytes] = [count + 1, bytes + size];
      return false;
    });
    return batch;
  }

  private async commit(batch: Stretch[]): Promise<void> {
    try {
      const made = await this.write(batch.map(({ joined }) => joined));
      batch.forEach(({ members }, position) => {
        for (const { resolve } of members) resolve(made.has(position));
      });
    } catch {
      await Promise.all(batch.map(({ members }) => this.commitSingly(members)));
    }
  }

  private async commitSingly(members: Waiting[]): Promise<void> {
    let last = Promise.resolve(true);
    for (const { append, resolve } of members) {
      // If the store is away, those behind are not made to wait for it again, one after another.
      last = last.then(() => this.commitAlone(append));
      resolve(last);
    }
    await last.catch(() => undefined);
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
    const { rows } = await this.db.pool.query<Appended>(appendQuery(appends, this.clock));
    const { made, buckets } = rows[0] as Appended;
    const claims = appends.flatMap((append) => append.claims);
    buckets?.forEach((bucket, position) => claims[position]?.hear?.(...bucket));
    return new Set(made);
  }
}
