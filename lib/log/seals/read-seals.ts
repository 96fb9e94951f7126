import type { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import type { Database } from '@/lib/db/database';
import { readRemovedAt } from '@/lib/log/removal/leaves';
import { SealKey } from '@/lib/proof/keys';
import { joinPeaks, peaksOf, type Span } from '@/lib/proof/merkle';
import { type Leaf, Seal } from '@/lib/proof/seal';

type Store = Pick<Database, 'pool'>;

export type PlacedLeaf = Leaf & { position: number };

export function damaged(problem: string): GateError {
  return new GateError('wrong_state', `The log is damaged: ${problem}. Run "trisluice verify".`, { problem });
}

function parseStored<Schema extends z.ZodType>(schema: Schema, body: string): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

export function parseSeal({ number, body }: { number: number; body: string }): Seal {
  const seal = parseStored(Seal, body);
  if (seal?.number !== number) throw damaged(`seal ${number} cannot be read`);
  return seal;
}

export async function readKeys({ pool }: Store): Promise<SealKey[]> {
  const { rows } = await pool.query<{ number: number; body: string }>(
    'SELECT * FROM seal_keys ORDER BY number',
  );
  return rows.map(({ number, body }) => {
    const key = parseStored(SealKey, body);
    if (!key) throw damaged(`the record of key number ${number} cannot be read`);
    return key;
  });
}

async function oneSeal({ pool }: Store, choice: string, values: unknown[]): Promise<Seal | undefined> {
  const sql = `SELECT number, body FROM seals WHERE tenant_id = $1 ${choice} LIMIT 1`;
  const [row] = (await pool.query<{ number: number; body: string }>(sql, values)).rows;
  return row && parseSeal(row);
}

export function readLatestSeal(db: Store, tenantId: string) {
  return oneSeal(db, 'ORDER BY number DESC', [tenantId]);
}

export function readSeal(db: Store, tenantId: string, number: number) {
  return oneSeal(db, 'AND number = $2', [tenantId, number]);
}

/** The seal that added the leaf at this position. */
export function readSealOver(db: Store, tenantId: string, position: number) {
  return oneSeal(db, 'AND size > $2 ORDER BY size', [tenantId, position]);
}

/** A stream's sealed heads, oldest first. */
export async function readLeaves({ pool }: Store, tenantId: string, streamId: string): Promise<PlacedLeaf[]> {
  const { rows } = await pool.query<PlacedLeaf>(
    `SELECT tenant_id, stream_id, seq, hash, position::float8 FROM seal_leaves
     WHERE tenant_id = $1 AND stream_id = $2 ORDER BY seq`,
    [tenantId, streamId],
  );
  return rows;
}

/** The hashes of these subtrees of a tenant's tree. Each takes at most a row for every level. */
export async function readSubtrees({ pool }: Store, tenantId: string, spans: Span[]): Promise<string[]> {
  const peaks = spans.map(peaksOf);
  const { rows } = await pool.query<{ position: number; subtrees: string[] | null }>(
    `SELECT wanted::float8 AS position, (SELECT subtrees FROM seal_leaves WHERE tenant_id = $1 AND position = wanted)
     FROM unnest($2::bigint[]) AS wanted`,
    [tenantId, [...new Set(peaks.flat().map(({ to }) => to - 1))]],
  );
  const ending = new Map(rows.map(({ position, subtrees }) => [position + 1, subtrees]));
  const gone = rows.flatMap(({ position, subtrees }) => (subtrees ? [] : position));
  for (const { position, height, subtrees } of gone.length > 0
    ? await readRemovedAt({ pool }, tenantId, gone)
    : [])
    ending.set(position + 1, [...Array<string>(height).fill(''), ...subtrees]);
  const hashOf = ({ from, to }: Span) => {
    const hash = ending.get(to)?.[Math.round(Math.log2(to - from))];
    if (!hash) throw damaged(`leaf ${to - 1} of its tree is missing`);
    return hash;
  };
  return peaks.map((parts) => joinPeaks(parts.map(hashOf)));
}
