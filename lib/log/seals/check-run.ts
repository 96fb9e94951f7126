import type { Database } from '@/lib/db/database';
import { runStream } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import { type EventRow, GENESIS, type Head, linkProblem } from '@/lib/proof/chain';
import type { Leaf } from '@/lib/proof/seal';

const PAGE = 2_000;

export interface ChainFault {
  seq: number;
  problem: string;
}

export const NOT_SEALED = 'its hash is not the one that was sealed, so it or an earlier event was rewritten';

interface Stretch {
  /** The chain's start by default. */
  from?: Head;
  toSeq: number;
  heads: Pick<Leaf, 'seq' | 'hash'>[];
}

/** `event` is the row's body, parsed. */
type Take = (row: EventRow, event: unknown) => void;

export function walkChain(db: Database, { tenantId, runId }: RunRef, stretch: Stretch, take?: Take) {
  return walkStream(db, { tenant_id: tenantId, stream_id: runStream(runId) }, stretch, take);
}

/** Walks a chain up to `toSeq`, handing over each sound event. Every one of `heads` on the way must lie on it. */
export async function walkStream(
  { pool }: Database,
  stream: { tenant_id: string; stream_id: string },
  { from, toSeq, heads }: Stretch,
  take: Take = () => undefined,
): Promise<ChainFault | undefined> {
  const sealed = new Map(heads.map(({ seq, hash }) => [seq, hash]));
  let previous = from ?? { seq: 0, head: GENESIS };
  while (previous.seq < toSeq) {
    const { rows } = await pool.query<EventRow>(
      `SELECT seq, step_id, hash, body FROM events
       WHERE tenant_id = $1 AND stream_id = $2 AND seq > $3 AND seq <= $4 ORDER BY seq LIMIT ${PAGE}`,
      [stream.tenant_id, stream.stream_id, previous.seq, toSeq],
    );
    if (rows.length === 0) return { seq: previous.seq + 1, problem: 'it is missing' };
    for (const row of rows) {
      let event: unknown;
      const problem =
        linkProblem(stream, previous, row, (parsed) => (event = parsed)) ??
        ((sealed.get(row.seq) ?? row.hash) === row.hash ? undefined : NOT_SEALED);
      if (problem) return { seq: previous.seq + 1, problem };
      take(row, event);
      previous = { seq: row.seq, head: row.hash };
    }
  }
  return undefined;
}
