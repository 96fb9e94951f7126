import { keyBy, sortBy, uniq, uniqBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { GateError } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import { readTogether } from '@/lib/db/read-together';
import { joinParts } from '@/lib/domain/parts/join';
import type { Layouts } from '@/lib/domain/parts/layouts';
import { isSound } from '@/lib/domain/run/blobs';
import { runStream } from '@/lib/domain/run/state';
import { type BlobKey, bucketOf, type LogDatabase } from './bucket';
import { readLayoutGroup } from './layouts';
import type { RunRef } from './read';
import { damaged } from './seals/read-seals';

export interface BlobRef {
  run_id: string;
  digest: string | undefined;
}

export interface BlobRow extends BlobKey {
  salt: string;
  content: string | null;
  layout: number | null;
  /** Null once erased. */
  bytes: number | null;
  erased: boolean;
}

/** Blobs by digest, from any runs of the tenant. Digests are salted by run, so they do not collide. */
export class Blobs {
  constructor(
    private readonly texts: Map<string, string>,
    private readonly rows = new Map<string, BlobRow>(),
    private readonly alterations = new Set<string>(),
  ) {}

  /** `undefined` if the blob is erased, too large or absent. It throws if the blob has been altered. */
  text(digest: string | undefined): string | undefined {
    if (this.altered(digest)) throw damaged(`blob ${digest} does not match its digest`);
    return digest === undefined ? undefined : this.texts.get(digest);
  }

  /** For the blobs that the gate wrote itself. Read a tool's result with `parseResult(blobs.text(digest))`. */
  get<Value = Json>(digest: string | undefined): Value | undefined {
    const text = this.text(digest);
    return text === undefined ? undefined : (JSON.parse(text) as Value);
  }

  erased(digest: string | undefined): boolean {
    return this.rows.get(digest ?? '')?.erased ?? false;
  }

  altered(digest: string | undefined): boolean {
    return this.alterations.has(digest ?? '');
  }

  /** For a reader that shows the rest, and says itself what is damaged. */
  withoutAltered(): Blobs {
    return new Blobs(this.texts, this.rows);
  }

  /** Known even for a blob that was too large to read. */
  bytes(digest: string | undefined): number | undefined {
    return this.rows.get(digest ?? '')?.bytes ?? undefined;
  }

  salt(digest: string): string | undefined {
    return this.rows.get(digest)?.salt;
  }

  /** For a reader that cannot do without these. */
  refuseErased(...digests: (string | undefined)[]): this {
    const digest = digests.find((one) => this.erased(one));
    if (digest)
      throw new GateError('erased', 'This content was erased, by an admin or by retention.', { digest });
    return this;
  }
}

/** The subqueries hide the lists' lengths from the planner, which would else plan it anew each time. */
const BLOBS = `
  SELECT b.* FROM unnest((SELECT $2::text[]), (SELECT $3::text[])) AS r (stream_id, digest), LATERAL (
    SELECT tenant_id, stream_id, digest, salt, layout, erased_seq IS NOT NULL AS erased,
      coalesce(octet_length(content), bucket_bytes, joined_bytes) AS bytes,
      CASE WHEN octet_length(content) <= $4 THEN content END AS content
    FROM blobs WHERE tenant_id = $1 AND stream_id = r.stream_id AND digest = r.digest LIMIT 1) b`;

const nameOf = ({ stream_id, digest }: Omit<BlobKey, 'tenant_id'>) => `${stream_id} ${digest}`;

const ANY_SIZE = 2 ** 31 - 1;
const KEPT_PART_CHARS = 32 * 2 ** 20;

/** A conversation's latest request holds nearly all its parts, so in this order they are read in one go. */
export const latestFirst = <Row extends BlobKey & { layout: number | null }>(rows: Row[]) =>
  sortBy(rows, ['tenant_id', 'stream_id', ({ layout }) => -(layout ?? 0)]);

/** Reads blobs for one piece of work. It keeps the parts that it has read, so many requests of a conversation cost little more than one. */
export class BlobReader {
  private readonly parts = new LRUCache<string, string>({
    maxSize: KEPT_PART_CHARS,
    sizeCalculation: (text, digest) => text.length + digest.length,
  });
  private latest?: { stream_id: string; layouts: Layouts };

  constructor(
    private readonly db: LogDatabase,
    private readonly tenantId: string,
  ) {}

  /** Each is checked against its digest. A blob larger than `maxBytes` is left out, unread. */
  async read(refs: BlobRef[], maxBytes = ANY_SIZE): Promise<Blobs> {
    const keys = refs.flatMap(({ run_id, digest }) =>
      digest ? { stream_id: runStream(run_id), digest } : [],
    );
    const rows = await this.rowsOf(keys, maxBytes);
    const texts = new Map<string, string>();
    const altered = new Set<string>();
    for (const row of latestFirst(rows.filter(({ bytes }) => bytes !== null && bytes <= maxBytes))) {
      const text = await (row.layout === null ? this.stored(row) : this.join(row, row.layout));
      if (text === undefined) altered.add(row.digest);
      else texts.set(row.digest, text);
    }
    return new Blobs(texts, new Map(rows.map((row) => [row.digest, row])), altered);
  }

  /** The text of a blob that is stored as parts. Nothing, if they do not give its digest. */
  async join(blob: BlobKey & { salt: string }, layout: number): Promise<string | undefined> {
    const { stream_id } = blob;
    const layouts = await this.layoutsFor(blob, layout);
    const parts = layouts.partsOf(layout);
    const texts = new Map(parts?.map((digest) => [digest, this.parts.get(digest)]));
    const unread = [...texts].flatMap(([digest, text]) => (text === undefined ? { stream_id, digest } : []));
    for (const row of await this.rowsOf(unread, ANY_SIZE)) {
      // The digest of the whole covers each part.
      const text =
        row.bytes === null || row.layout !== null
          ? undefined
          : (row.content ?? (await fromBucket(this.db, row)));
      texts.set(row.digest, text);
      this.parts.set(row.digest, text);
    }
    return joinParts(blob, parts, (digest) => texts.get(digest));
  }

  private async layoutsFor(blob: BlobKey, layout: number): Promise<Layouts> {
    const { stream_id } = blob;
    if (this.latest?.stream_id === stream_id && this.latest.layouts.has(layout)) return this.latest.layouts;
    const layouts = await readLayoutGroup(this.db, blob, layout);
    this.latest = { stream_id, layouts };
    return layouts;
  }

  private async stored(row: BlobRow): Promise<string | undefined> {
    const { digest, salt, content } = row;
    if (content === null) return fromBucket(this.db, row);
    return isSound({ digest, salt, content }) ? content : undefined;
  }

  private async rowsOf(keys: Omit<BlobKey, 'tenant_id'>[], maxBytes: number): Promise<BlobRow[]> {
    if (keys.length === 0) return [];
    const read = async (asked: (typeof keys)[]) => {
      const all = uniqBy(asked.flat(), nameOf);
      const values = [this.tenantId, all.map((key) => key.stream_id), all.map((key) => key.digest), maxBytes];
      const { rows } = await this.db.pool.query<BlobRow>({ name: 'read_blobs', text: BLOBS, values });
      return keyBy(rows, nameOf);
    };
    const found = await readTogether(this.db, ['blobs', this.tenantId, String(maxBytes)], read, keys);
    return uniq(keys.flatMap((key) => found[nameOf(key)] ?? []));
  }
}

export function readBlobs(
  db: LogDatabase,
  tenantId: string,
  refs: BlobRef[],
  maxBytes?: number,
): Promise<Blobs> {
  return new BlobReader(db, tenantId).read(refs, maxBytes);
}

export function readRunBlobs(
  db: LogDatabase,
  ref: RunRef,
  digests: (string | undefined)[],
  maxBytes?: number,
): Promise<Blobs> {
  const refs = digests.map((digest) => ({ run_id: ref.runId, digest }));
  return readBlobs(db, ref.tenantId, refs, maxBytes);
}

async function fromBucket(db: LogDatabase, row: BlobRow): Promise<string> {
  const content = await bucketOf(db).get(row);
  if (content !== undefined && isSound({ ...row, content })) return content;
  const problem = content === undefined ? 'is missing from the bucket' : 'has been changed in the bucket';
  throw new GateError('unavailable', `Blob ${row.digest} ${problem}. Run "trisluice verify".`, {
    digest: row.digest,
  });
}
