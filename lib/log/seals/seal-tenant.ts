import { GateError } from '@/lib/core/errors';
import { canonicalJson } from '@/lib/core/hash';
import type { Database } from '@/lib/db/database';
import type { Clock } from '@/lib/log/clock';
import { Frontier, peaksOf } from '@/lib/proof/merkle';
import { hashLeaf, type Leaf, makeSeal, type Seal, signatureProblem } from '@/lib/proof/seal';
import type { ProofSettings } from '@/lib/settings/proof';
import { damaged, readLatestSeal, readSubtrees } from './read-seals';
import type { SealKeys } from './seal-keys';

const HEADS_A_SEAL = 2_000;
const MAX_ATTEMPTS = 20;

export interface Sealer {
  db: Database;
  clock: Clock;
  sealKeys: SealKeys;
  proofSettings: ProofSettings;
}

// `|| ''` keeps the planner on the index of unsealed streams, however many the tenant has in all.
const HEADS = `
  SELECT tenant_id, stream_id, seq, head AS hash, seq > coalesce((
    SELECT seq FROM seal_leaves l WHERE l.tenant_id = s.tenant_id AND l.stream_id = s.stream_id ORDER BY seq DESC LIMIT 1
  ), 0) AS moved
  FROM (
    (SELECT tenant_id, stream_id, seq, head FROM streams WHERE unsealed_since IS NOT NULL AND tenant_id || '' = $1
      ORDER BY unsealed_since LIMIT ${HEADS_A_SEAL})
    UNION SELECT tenant_id, stream_id, seq, head FROM streams WHERE tenant_id = $1 AND stream_id = $2) s
  ORDER BY stream_id`;

// Of nodes that seal at once, one gets the number. A key that has just been retired gets none.
const ADD = `
  WITH seal AS (
    INSERT INTO seals (tenant_id, number, size, body, copy_due_at)
    SELECT $1::text, $2::int, $3::bigint, $4::text, $5::timestamptz WHERE $6 = (SELECT max(number) FROM seal_keys)
    ON CONFLICT DO NOTHING RETURNING tenant_id)
  INSERT INTO seal_leaves (tenant_id, position, stream_id, seq, hash, subtrees)
  SELECT seal.tenant_id, l.* FROM seal,
    json_to_recordset($7) AS l (position bigint, stream_id text, seq int, hash text, subtrees text[])`;

// It waits for no append, and so cannot deadlock with one. A stream that it skips is looked at again.
const MARK = `
  UPDATE streams s SET unsealed_since = CASE WHEN s.seq > sealed.seq THEN now() END
  FROM unnest($2::text[], $3::int[]) AS sealed (stream_id, seq), LATERAL (
    SELECT tenant_id, stream_id FROM streams WHERE tenant_id = $1 AND stream_id = sealed.stream_id
    FOR UPDATE SKIP LOCKED) free
  WHERE s.tenant_id = free.tenant_id AND s.stream_id = free.stream_id`;

export async function unsealedTenants({ pool }: Database): Promise<string[]> {
  const { rows } = await pool.query<{ tenant_id: string }>(
    'SELECT DISTINCT tenant_id FROM (SELECT tenant_id FROM streams WHERE unsealed_since IS NOT NULL ORDER BY unsealed_since) s',
  );
  return rows.map(({ tenant_id }) => tenant_id);
}

export async function isAllSealed({ pool }: Database, tenantId: string): Promise<boolean> {
  const waiting = `SELECT 1 FROM streams WHERE unsealed_since IS NOT NULL AND tenant_id || '' = $1 ORDER BY unsealed_since LIMIT 1`;
  return (await pool.query(waiting, [tenantId])).rows.length === 0;
}

/**
 * Adds the heads that have moved to the tenant's tree, and signs its root. `streamId` is among them however many
 * wait. It resolves to the latest seal, which is the old one if nothing has moved.
 */
export async function sealTenant(
  sealer: Sealer,
  tenantId: string,
  streamId?: string,
): Promise<{ seal: Seal | undefined; more: boolean }> {
  const { db } = sealer;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // Read before the heads: a seal that comes between them then takes this one's number.
    const last = await readLatestSeal(db, tenantId);
    const { rows } = await db.pool.query<Leaf & { moved: boolean }>(HEADS, [tenantId, streamId]);
    const moved = rows.filter((head) => head.moved);
    if (moved.length > 0 && !(await extend(sealer, tenantId, last, moved))) continue;
    await db.pool.query(MARK, [tenantId, rows.map((head) => head.stream_id), rows.map((head) => head.seq)]);
    return { seal: await readLatestSeal(db, tenantId), more: rows.length >= HEADS_A_SEAL };
  }
  throw new GateError('unavailable', 'Too many seals are being made at once. Try again.');
}

async function extend(sealer: Sealer, tenant_id: string, last: Seal | undefined, heads: Leaf[]) {
  const { db, clock, sealKeys, proofSettings } = sealer;
  const { keys, signer } = await sealKeys.current();
  const size = last?.size ?? 0;
  const tree = new Frontier(size, await readSubtrees(db, tenant_id, peaksOf({ from: 0, to: size })));
  // The key never signs over a tree that it has not signed before.
  const problem = last && signatureProblem(last, keys);
  if (problem) throw damaged(problem);
  if (last && (last.tenant_id !== tenant_id || tree.root !== last.root)) {
    throw damaged(`its tree is not the one of seal ${last.number}`);
  }

  const leaves = heads.map((head) => ({ ...head, position: tree.size, subtrees: tree.add(hashLeaf(head)) }));
  const seal = makeSeal(signer, { tenant_id, sealed_at: new Date(clock.now()).toISOString() }, tree, last);
  const copyAt = proofSettings.sealFolder || proofSettings.sealWebhook ? seal.sealed_at : null;
  const values = [tenant_id, seal.number, seal.size, canonicalJson(seal), copyAt, keys.length];
  return Boolean((await db.pool.query(ADD, [...values, JSON.stringify(leaves)])).rowCount);
}
