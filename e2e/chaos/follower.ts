import { pick } from 'es-toolkit';
import type { EventsPage } from '@/lib/services/audit/follow-events';
import type { Client } from './client';
import type { Copied, Removal } from './evidence';

/** Keeps a copy of the log from the feed, as a SIEM would. It is the only account of the runs that retention removes. */
export class Follower {
  /** By run. */
  readonly events = new Map<string, Copied[]>();
  readonly removals: Removal[] = [];
  /** Where the feed skipped or repeated an event. */
  readonly faults: string[] = [];
  private readonly heads = new Map<string, number>();
  private cursor = '';
  private pages = 0;

  constructor(private readonly client: Client) {}

  /** Reads all that has been logged by now, each page from the next node. */
  async catchUp(): Promise<void> {
    for (let more = true; more;) {
      const path = `/events?limit=500&cursor=${this.cursor}`;
      const page = await this.client.get<EventsPage>(path, { node: this.pages++ });
      for (const event of page.items) this.take(event);
      if (page.restored) this.faults.push('it says that the store was restored');
      [this.cursor, more] = [page.next_cursor, page.has_more];
    }
  }

  private take(event: EventsPage['items'][number]): void {
    const { stream_id, run_id, seq, ts } = event;
    const head = this.heads.get(stream_id) ?? 0;
    if (seq !== head + 1) this.faults.push(`${stream_id}: event ${seq} came after event ${head}`);
    this.heads.set(stream_id, seq);
    if (event.event_type === 'content_removed' || event.event_type === 'runs_removed') {
      for (const run of event.payload.run_ids)
        this.removals.push({ run, type: event.event_type, atMs: Date.parse(ts) });
    }
    if (run_id === null) return;
    const copy = this.events.get(run_id) ?? [];
    copy.push(pick(event, ['event_type', 'step_id', 'ts', 'actor', 'payload', 'hash']) as Copied);
    this.events.set(run_id, copy);
  }
}
