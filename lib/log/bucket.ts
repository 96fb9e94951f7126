import type * as S3 from '@aws-sdk/client-s3';
import { GateError } from '@/lib/core/errors';
import type { Database } from '@/lib/db/database';
import { createNodeAgent } from '@/lib/network/connectors';
import type { BucketSettings } from '@/lib/settings/proof';
import { readProxySettings } from '@/lib/settings/proxy';

const TIMEOUT_MS = 30_000;

export interface BlobKey {
  tenant_id: string;
  stream_id: string;
  digest: string;
}

/** The database, with the bucket that holds its large blobs if there is one. */
export type LogDatabase = Database & { bucket?: Bucket };

export function withBucket(db: Database, settings: BucketSettings | undefined): LogDatabase {
  return settings ? { ...db, bucket: new Bucket(settings) } : db;
}

export function bucketOf({ bucket }: LogDatabase): Bucket {
  if (bucket) return bucket;
  throw new GateError('unavailable', 'This content is in a bucket, and TRISLUICE_S3_BUCKET is not set here.');
}

/** Any S3-compatible store. Its client is large, so it loads with the first request. */
export class Bucket {
  private loaded?: Promise<{ sdk: typeof S3; client: S3.S3Client }>;

  constructor(private readonly settings: BucketSettings) {}

  async put(blob: BlobKey, content: string): Promise<void> {
    const object = { ...this.objectOf(blob), Body: Buffer.from(content), ContentType: 'application/json' };
    await this.ask((sdk, client, options) => client.send(new sdk.PutObjectCommand(object), options));
  }

  /** Nothing vouches for what comes back: check it against the digest. */
  get(blob: BlobKey): Promise<string | undefined> {
    return this.ask(async (sdk, client, options) => {
      try {
        const { Body } = await client.send(new sdk.GetObjectCommand(this.objectOf(blob)), options);
        return await Body?.transformToString();
      } catch (error) {
        if (error instanceof sdk.NoSuchKey) return undefined;
        throw error;
      }
    });
  }

  /** Every version of it: in a versioned bucket, a plain delete only hides the object. */
  async delete(blob: BlobKey): Promise<void> {
    const { Bucket, Key } = this.objectOf(blob);
    await this.ask(async (sdk, client, options) => {
      const remove = (VersionId?: string) =>
        client.send(new sdk.DeleteObjectCommand({ Bucket, Key, VersionId }), options);
      for (let more = true; more;) {
        let listed;
        try {
          listed = await client.send(new sdk.ListObjectVersionsCommand({ Bucket, Prefix: Key }), options);
        } catch (error) {
          // A store with no versions need not be able to list them. One with versions says so by leaving a marker.
          const { DeleteMarker, VersionId } = await remove();
          if (DeleteMarker || VersionId) throw error;
          return;
        }
        const versions = [...(listed.Versions ?? []), ...(listed.DeleteMarkers ?? [])].filter(
          (one) => one.Key === Key,
        );
        for (const { VersionId } of versions) await remove(VersionId);
        more = listed.IsTruncated === true && versions.length > 0;
      }
    });
  }

  async close(): Promise<void> {
    (await this.loaded)?.client.destroy();
  }

  private objectOf({ tenant_id, digest }: BlobKey) {
    return { Bucket: this.settings.name, Key: `${this.settings.prefix}tenant-${tenant_id}/${digest}` };
  }

  private async ask<Value>(
    request: (sdk: typeof S3, client: S3.S3Client, options: { abortSignal: AbortSignal }) => Promise<Value>,
  ): Promise<Value> {
    const { sdk, client } = await (this.loaded ??= this.load());
    try {
      return await request(sdk, client, { abortSignal: AbortSignal.timeout(TIMEOUT_MS) });
    } catch (error) {
      // The store's own message may quote the access key.
      const { code, name } = error as { code?: string; name?: string };
      throw new GateError(
        'unavailable',
        `The bucket that holds large content cannot be used (${code ?? name}).`,
      );
    }
  }

  private async load() {
    const sdk = await import(/* turbopackIgnore: true */ '@aws-sdk/client-s3');
    const { endpoint, region, credentials, pathStyle } = this.settings;
    const proxy = readProxySettings();
    const client = new sdk.S3Client({
      endpoint,
      region,
      credentials: credentials && { ...credentials },
      forcePathStyle: pathStyle,
      followRegionRedirects: endpoint === undefined,
      requestHandler: {
        httpAgent: createNodeAgent(proxy, 'http:'),
        httpsAgent: createNodeAgent(proxy, 'https:'),
      },
      // Otherwise the host's AWS configuration could name another endpoint, or send the client to ask for its region.
      ignoreConfiguredEndpointUrls: true,
      defaultsMode: 'standard',
      // Not every compatible store knows Amazon's checksums, and the digest is checked anyway.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
    });
    return { sdk, client };
  }
}
