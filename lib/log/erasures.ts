import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM, type AdminPayloads } from '@/lib/domain/admin-events';
import type { Config } from '@/lib/domain/config/schema';
import { runStream } from '@/lib/domain/run/state';
import type { Erasure } from '@/lib/proof/bundle';
import { breachIn, forgeryIn, isNotice, type RemovalNotice } from '@/lib/proof/removal';
import type { BlobKey } from './bucket';
import type { RunRef } from './read';
import { damaged, readKeys } from './seals/read-seals';

/** What an erasure sets in a row of `blobs`, beside the number of its event. */
export const ERASED = `content = NULL, salt = '', bucket_bytes = NULL, layout = NULL, joined_bytes = NULL`;

type Erasing = { ts: string; actor: string } & (
  { event_type: 'blob_erased'; payload: AdminPayloads['blob_erased'] } | RemovalNotice
);

export type ErasedBlob = BlobKey & { erased_seq: number | null };

/** The events of tenants' own streams that account for what is gone, for one piece of work. Many blobs share a notice, so it keeps them. */
export class Erasures {
  private readonly events = new LRUCache<string, Promise<Erasing | undefined>>({ max: 2_000 });
  private readonly periods = new LRUCache<string, Pick<Config, 'retention'>>({ max: 100 });

  constructor(private readonly db: Database) {}

  /** The erasure that this blob's event records, if it is of this blob. */
  async of({ tenant_id, stream_id, digest, erased_seq }: ErasedBlob): Promise<Erasure | undefined> {
    const event = erased_seq === null ? undefined : await this.event(tenant_id, erased_seq);
    const erasure = event && { digest, erased_at: event.ts, actor: event.actor };
    if (!erasure) return undefined;
    if (event.event_type === 'blob_erased') {
      const { payload } = event;
      return payload.stream_id === stream_id && payload.digest === digest
        ? { ...erasure, reason: payload.reason }
        : undefined;
    }
    const isNamed = event.event_type === 'content_removed' && names(event, stream_id);
    return isNamed
      ? { ...erasure, reason: `Retention keeps content for ${event.payload.days} days.` }
      : undefined;
  }

  /** A notice is given only if it is sound. */
  event(tenant_id: string, seq: number): Promise<Erasing | undefined> {
    const key = `${seq} ${tenant_id}`;
    const event = this.events.get(key) ?? this.read(tenant_id, seq);
    this.events.set(key, event);
    return event;
  }

  /** What can be told from the notice, the keys and the configuration that it names. */
  async problemIn(notice: RemovalNotice): Promise<string | undefined> {
    return (
      forgeryIn(notice, await readKeys(this.db).catch(() => [])) ??
      breachIn(notice, await this.retentionOf(notice))
    );
  }

  private async read(tenant_id: string, seq: number): Promise<Erasing | undefined> {
    const { rows } = await this.db.pool.query<{ body: string }>({
      name: 'admin_event',
      text: `SELECT body FROM events WHERE tenant_id = $1 AND stream_id = '${ADMIN_STREAM}' AND seq = $2`,
      values: [tenant_id, seq],
    });
    const event = { ...parsed<Erasing>(rows[0]?.body), tenant_id, seq } as Erasing;
    if (!event.payload) return undefined;
    if (isNotice(event)) return (await this.problemIn(event)) ? undefined : event;
    return event.event_type === 'blob_erased' ? event : undefined;
  }

  private async retentionOf({ tenant_id, payload: { config_version: version } }: RemovalNotice) {
    const key = `${version} ${tenant_id}`;
    if (!this.periods.has(key)) {
      const row = await this.db.prisma.configVersion.findFirst({
        where: { tenant_id, version },
        select: { config: true },
      });
      this.periods.set(key, { retention: parsed<Config>(row?.config)?.retention });
    }
    return this.periods.get(key)?.retention;
  }
}

export const names = ({ payload }: RemovalNotice, streamId: string) =>
  streamId.startsWith(runStream('')) && payload.run_ids.includes(streamId.slice(runStream('').length));

/** A text that cannot be read accounts for nothing. */
export function parsed<Value>(text = ''): Value | undefined {
  try {
    return (JSON.parse(text) as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Who erased which of a run's blobs, when and why. */
export async function readRunErasures(db: Database, { tenantId, runId }: RunRef): Promise<Erasure[]> {
  const blobs = await db.prisma.blob.findMany({
    where: { tenant_id: tenantId, stream_id: runStream(runId), erased_seq: { not: null } },
    select: { tenant_id: true, stream_id: true, digest: true, erased_seq: true },
    orderBy: [{ erased_seq: 'asc' }, { digest: 'asc' }],
  });
  const [logged, erasures] = [new Erasures(db), [] as Erasure[]];
  for (const blob of blobs) {
    const erasure = await logged.of(blob);
    if (!erasure) throw damaged(`blob ${blob.digest} is gone, and no erasure accounts for it`);
    erasures.push(erasure);
  }
  return erasures;
}
