import type { Database, Transaction } from '@/lib/db/database';

/*
 * A removed leaf leaves its hash, and two neighbours that make a subtree leave only that subtree's. None reaches across
 * the end of a seal. So every seal's root, and every proof of a kept leaf or between two seals, can still be worked out.
 */

const TAKE = `
  WITH taken AS (DELETE FROM seal_leaves WHERE tenant_id = $1 AND stream_id = ANY($2) RETURNING position, subtrees)
  INSERT INTO removed_leaves (tenant_id, position, height, subtrees)
  SELECT $1, position, 0, decode(array_to_string(subtrees, ''), 'hex') FROM taken RETURNING position::float8`;

const heightAt = (position: string) =>
  `(SELECT height FROM removed_leaves WHERE tenant_id = $1 AND position = ${position})`;

const JOIN = `
  WITH pairs AS MATERIALIZED (
    SELECT middle - 1 AS left_end, middle + $4::int - 1 AS right_end FROM unnest($2::bigint[]) AS middle
    WHERE ${heightAt('middle - 1')} = $3::int AND ${heightAt('middle + $4::int - 1')} = $3::int
      AND NOT EXISTS (SELECT 1 FROM seals WHERE tenant_id = $1 AND size = middle OFFSET 0)),
  lefts AS (DELETE FROM removed_leaves WHERE tenant_id = $1 AND position = ANY(ARRAY(SELECT left_end FROM pairs)))
  UPDATE removed_leaves SET height = height + 1, subtrees = substr(subtrees, 33)
  WHERE tenant_id = $1 AND position = ANY(ARRAY(SELECT right_end FROM pairs)) RETURNING position::float8`;

/** Returns the places of the streams' leaves. */
export async function removeLeaves(
  tx: Transaction,
  tenantId: string,
  streamIds: string[],
): Promise<number[]> {
  const positionsOf = async (statement: string, ...values: unknown[]) =>
    (await tx.$queryRawUnsafe<{ position: number }[]>(statement, tenantId, ...values)).map(
      (row) => row.position,
    );
  const taken = await positionsOf(TAKE, streamIds);
  for (let height = 0, changed = taken; changed.length > 0; height++) {
    const width = 2 ** height;
    const middles = new Set(changed.map((position) => position - (position % (2 * width)) + width));
    changed = await positionsOf(JOIN, [...middles], height, width);
  }
  return taken;
}

export interface RemovedSubtree {
  /** Of its last leaf. */
  position: number;
  height: number;
  /** Its own hash, and then those of the higher subtrees that end with it. */
  subtrees: string[];
  /** Some of its leaves or subtrees are there as well. */
  overlaps: boolean;
}

const hashesIn = (hex: string): string[] => hex.match(/.{64}/g) ?? [];

async function read({ pool }: Pick<Database, 'pool'>, choice: string, values: unknown[]) {
  const { rows } = await pool.query<Omit<RemovedSubtree, 'subtrees'> & { hex: string }>(
    `SELECT position::float8, height, encode(subtrees, 'hex') AS hex, EXISTS (
       SELECT 1 FROM seal_leaves l WHERE l.tenant_id = $1
         AND l.position BETWEEN r.position - (1::bigint << r.height) + 1 AND r.position OFFSET 0) OR EXISTS (
       SELECT 1 FROM removed_leaves l WHERE l.tenant_id = $1
         AND l.position BETWEEN r.position - (1::bigint << r.height) + 1 AND r.position - 1 OFFSET 0) AS overlaps
     FROM removed_leaves r WHERE tenant_id = $1 AND ${choice}`,
    values,
  );
  return rows.map(({ hex, ...row }): RemovedSubtree => ({ ...row, subtrees: hashesIn(hex) }));
}

/** In the order of the tree, from the one that holds leaf `position`. */
export const readRemovedFrom = (db: Database, tenantId: string, position: number, limit: number) =>
  read(db, 'position >= $2 ORDER BY r.position LIMIT $3', [tenantId, position, limit]);

export const readRemovedAt = (db: Pick<Database, 'pool'>, tenantId: string, positions: number[]) =>
  read(db, 'position = ANY($2::bigint[])', [tenantId, positions]);
