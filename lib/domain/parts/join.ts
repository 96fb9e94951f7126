import { LIMITS } from '@/lib/core/limits';
import { isSound } from '@/lib/domain/run/blobs';
import type { Layouts } from './layouts';

/** A blob that is stored as parts. Its digest is that of the whole text, like any other's. */
export interface JoinedBlob {
  digest: string;
  salt: string;
  layout: number;
}

/** Nothing, unless the parts are all there and give the blob's digest. */
export function joinParts(
  { digest, salt }: Omit<JoinedBlob, 'layout'>,
  parts: string[] | undefined,
  textOf: (digest: string) => string | undefined,
): string | undefined {
  const texts = parts?.map(textOf);
  const chars = texts?.reduce((sum, text) => sum + (text?.length ?? Infinity), 0) ?? Infinity;
  if (!texts || chars > LIMITS.modelRequestBytes) return undefined;
  const content = texts.join('');
  return isSound({ digest, salt, content }) ? content : undefined;
}

/**
 * A run's texts by digest. One that is stored as parts is joined each time that it is asked for, since all of them at
 * once may not fit in memory. So iterating gives only what is stored: the other blobs, and the parts.
 */
export class RunTexts extends Map<string, string> {
  private readonly joined: Map<string, JoinedBlob>;

  constructor(
    blobs: ({ digest: string; content: string } | JoinedBlob)[],
    private readonly layouts: Layouts,
    private readonly unsound: (digest: string) => Error,
  ) {
    super(blobs.flatMap((blob) => ('content' in blob ? [[blob.digest, blob.content] as const] : [])));
    this.joined = new Map(blobs.flatMap((blob) => ('layout' in blob ? [[blob.digest, blob]] : [])));
  }

  override has(digest: string): boolean {
    return this.joined.has(digest) || super.has(digest);
  }

  override get(digest: string): string | undefined {
    const blob = this.joined.get(digest);
    if (!blob) return super.get(digest);
    const text = joinParts(blob, this.layouts.partsOf(blob.layout), (part) => super.get(part));
    if (text === undefined) throw this.unsound(digest);
    return text;
  }
}
