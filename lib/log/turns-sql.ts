/** A charge's claim to its bucket's next turn, made on a reading of the bucket as of turn `seen`. */
export interface TurnClaim {
  bucket: string;
  step_id: string;
  amount: number;
  seen: number;
  /** How much may be charged after `seen`, this included, for the verdict to stand. With none, nothing else may be. */
  room?: number;
  /** Told of the bucket's last turn and of all that was charged after `seen`, whether or not the claim held. */
  hear?(last: number, since: number): void;
}

const IN_LINE = 'WINDOW line AS (PARTITION BY tenant_id, bucket ORDER BY k)';

/** Comes before the heads are moved. Buckets are taken in order, so two commits cannot wait for each other. */
export const CHECK_CLAIMS = `
  claims AS MATERIALIZED (
    SELECT * FROM json_to_recordset($2) AS c (
      k int, n int, tenant_id text, bucket text, step_id text, amount float8, seen int, room float8)),
  buckets AS MATERIALIZED (
    SELECT * FROM (SELECT DISTINCT tenant_id, bucket, seen FROM claims ORDER BY 1, 2) b, charged_since(tenant_id, bucket, seen)),
  outrun AS MATERIALIZED (
    SELECT n FROM (
      SELECT n, room, last = seen AND row_number() OVER line = 1 AS alone, since + sum(amount::numeric) OVER line AS total
      FROM claims JOIN buckets USING (tenant_id, bucket, seen) ${IN_LINE}) c
    WHERE NOT alone AND (room IS NULL OR total > room))`;

export const TAKE_TURNS = `
  taken AS MATERIALIZED (
    SELECT n, tenant_id, bucket, step_id, amount,
      (max(last) OVER (PARTITION BY tenant_id, bucket) + row_number() OVER line)::int AS turn
    FROM claims JOIN buckets USING (tenant_id, bucket, seen) WHERE n IN (SELECT n FROM moved) ${IN_LINE})`;

export const TURN_TAKEN = `coalesce(turn, (
  SELECT t.turn FROM taken t WHERE t.n = r.n AND t.bucket = r.bucket AND t.step_id = r.step_id))`;

/** For each claim in order, the arguments of its `hear`. */
export const BUCKETS_AFTER = `(
  SELECT json_agg(json_build_array(greatest(last, turn), since + coalesce(added, 0)) ORDER BY k)
  FROM claims JOIN buckets USING (tenant_id, bucket, seen) LEFT JOIN (
    SELECT tenant_id, bucket, max(turn) AS turn, sum(amount::numeric) AS added FROM taken GROUP BY 1, 2) t
    USING (tenant_id, bucket))`;
